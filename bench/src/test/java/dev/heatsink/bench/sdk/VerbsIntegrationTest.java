package dev.heatsink.bench.sdk;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.heatsink.bench.report.Report;
import dev.heatsink.node.Node;
import dev.heatsink.node.NodeSettings;
import dev.heatsink.testkit.RedisServer;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** The verbs' checks, on a few calls of each. Their times are not looked at. */
class VerbsIntegrationTest {
  private static final int CALLS = 30;
  private static final RedisServer REDIS = RedisServer.start();
  private static final Node NODE =
      Node.start(NodeSettings.builder().origin(REDIS.uri()).port(0).adminPort(0).build());
  private static final VerbTable TABLE = new VerbTable(NODE.port());
  private static final List<Verb> VERBS = TABLE.verbs();

  @AfterAll
  static void stop() {
    try (REDIS;
        NODE) {
      TABLE.close();
    }
  }

  @Test
  void bothClientsGiveWhatEachVerbExpects() {
    for (Verb verb : VERBS) {
      assertThatNoException().isThrownBy(() -> run(verb, verb.ours()));
    }
  }

  @Test
  void aClientThatDoesNothingFailsEveryVerbThatHasAResultOrAnEffect() {
    for (Verb verb : VERBS) {
      if (!verb.name().endsWith("absent")) {
        assertThatIllegalStateException()
            .isThrownBy(() -> run(verb, new Verb.Client(Verb.NOTHING, null)))
            .withMessageStartingWith(verb.name());
      }
    }
  }

  private static void run(Verb verb, Verb.Client ours) {
    int calls = Math.min(CALLS, verb.calls());
    TABLE.measure(
        new Verb(verb.name(), "", verb.scene(), calls, verb.expected(), ours, verb.peer(), true),
        1,
        new Report());
  }
}
