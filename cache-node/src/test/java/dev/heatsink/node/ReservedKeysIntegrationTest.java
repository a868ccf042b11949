package dev.heatsink.node;

import static dev.heatsink.node.Wire.NIL;
import static dev.heatsink.node.Wire.OK;
import static dev.heatsink.node.Wire.QUEUED;
import static dev.heatsink.node.Wire.bulks;
import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.integer;
import static dev.heatsink.node.Wire.pipeline;
import static dev.heatsink.node.Wire.repeat;
import static dev.heatsink.node.Wire.run;
import static dev.heatsink.testkit.RawClient.bulk;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RawClient;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys that begin with {@code heatsink:} are refused to clients and hidden from them. */
@ParameterizedClass(name = "{0}")
@ValueSource(strings = {"standalone", "cluster"})
class ReservedKeysIntegrationTest extends OnSharedCluster {
  private static final String DIRECTORY = "heatsink:directory";

  @Parameter private String origin;
  private Rig standalone;

  @BeforeEach
  void makeSureOfADirectory() {
    if (origin.equals("standalone")) {
      standalone = Rig.start();
      client = standalone.connect();
    }
    straight("SET " + DIRECTORY + " x NX");
  }

  @AfterEach
  void theDirectoryIsStillThere() {
    try (Rig unused = standalone) {
      assertThat(straight("EXISTS " + DIRECTORY)).isEqualTo(integer(1));
    }
  }

  @Test
  void commandsThatNameThemAreRefused() {
    String[] commands =
        ("GET @; SET @ v; DEL @; EXISTS @; TYPE @; INCR heatsink:other; MGET k @; MSET k changed @ v;"
                + " DEL k @; RENAME {@}k @; EVAL return(1) 1 @; BLPOP @ 0.01; WATCH @;"
                + " ZUNION 2 {@}k @; XREAD STREAMS @ 0; OBJECT ENCODING @; SORT {@}k STORE @")
            .replace("@", DIRECTORY)
            .split("; ");
    run(client, "SET k v");

    for (String command : commands) {
      assertThat(call(client, command)).as(command).startsWith("-NOPERM");
    }
    assertThat(call(client, "GET k")).isEqualTo(bulk("v"));
  }

  @Test
  void aTransactionThatNamesOneIsAborted() {
    List<String> replies =
        pipeline(
            client, "MULTI", "SET {" + DIRECTORY + "}k v", "DEL " + DIRECTORY, "EXEC", "DBSIZE");

    assertThat(replies).startsWith(OK, QUEUED).endsWith(integer(0));
    assertThat(replies.get(2)).startsWith("-NOPERM");
    assertThat(replies.get(3)).startsWith("-EXECABORT");
  }

  @Test
  void anOriginWithNothingElseLooksEmpty() {
    assertThat(pipeline(client, "KEYS *", "KEYS heatsink:*", "DBSIZE", "RANDOMKEY"))
        .containsExactly(bulks(), bulks(), integer(0), NIL);
    assertThat(scanAll(client, "")).isEmpty();
  }

  @Test
  void keysAndValuesThatOnlyLookAlikeAreLeftAlone() {
    List<String> keys = List.of("heatsink", "Heatsink:k", "my:heatsink:k");
    keys.forEach(key -> run(client, "SET " + key + " " + DIRECTORY));

    assertThat(call(client, "GET heatsink")).isEqualTo(bulk(DIRECTORY));
    assertThat(call(client, "DBSIZE")).isEqualTo(integer(3));
    assertThat(texts(call(client, "KEYS *"))).containsExactlyInAnyOrderElementsOf(keys);
    assertThat(scanAll(client, "COUNT 1")).hasSameElementsAs(keys);
    assertThat(repeat(client, 50, "RANDOMKEY"))
        .isSubsetOf(keys.stream().map(RawClient::bulk).toList());
  }

  private String straight(String command) {
    return standalone == null ? onOwner(command) : standalone.askOrigin(command);
  }
}
