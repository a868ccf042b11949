package dev.heatsink.embedded;

import static dev.heatsink.embedded.Frames.exchange;
import static dev.heatsink.embedded.Frames.number;
import static dev.heatsink.embedded.Frames.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.heatsink.embedded.Origins.Kind;
import dev.heatsink.testkit.RawClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sends the same commands to Redis and to the embedded origin, and compares replies and pushes. */
class DifferentialIntegrationTest {
  @RegisterExtension static final Origins ORIGINS = new Origins();

  @ParameterizedTest(name = "RESP{0}, tracking {1}, seed {2}")
  @CsvSource({"2, OFF, 1", "3, ON, 2", "3, ON OPTIN, 3"})
  void randomPipelinesFromTwoConnections(int protocol, String tracking, long seed) {
    List<Twins> connections = List.of(new Twins(protocol), new Twins(protocol));
    connections.forEach(twins -> twins.compare("CLIENT TRACKING " + tracking));
    // Versions differ on where a tracking connection hears of its own flush, so another one
    // flushes.
    Twins flusher = new Twins(protocol);
    RandomCommands commands = new RandomCommands(seed);
    for (int round = 0; round < 400; round++) {
      connections.get(round % 2).compare(commands.pipeline());
      if (round % 25 == 24) {
        flusher.compare(round % 2 == 0 ? "FLUSHDB" : "FLUSHALL ASYNC");
      }
    }
  }

  @Test
  void aLargeSortedSet() {
    Twins twins = new Twins(3);
    Random random = new Random(4);
    List<String> commands = new ArrayList<>();
    for (int i = 0; i < 1000; i++) {
      int at = random.nextInt(300);
      commands.add("ZADD z " + random.nextInt(300) + " m" + at + " " + at + " n" + i);
      commands.add("ZRANK z m" + random.nextInt(300));
      commands.add("ZRANGE z +inf " + at + " BYSCORE REV LIMIT " + random.nextInt(50) + " 3");
      commands.add("ZREMRANGEBYRANK z " + 3 * at + " " + 3 * at);
    }
    commands.add("ZRANGE z 0 -1 WITHSCORES");
    twins.compare(commands.toArray(String[]::new));
  }

  /** One connection to each server. */
  private record Twins(RawClient redis, RawClient embedded) {
    Twins(int protocol) {
      this(ORIGINS.connect(Kind.REDIS, protocol), ORIGINS.connect(Kind.EMBEDDED, protocol));
    }

    void compare(String... pipeline) {
      List<String> expected = exchange(redis, pipeline);
      List<String> actual = exchange(embedded, pipeline);
      int answered = 0;
      for (int i = 0; i < Math.min(expected.size(), actual.size()); i++) {
        if (!actual.get(i).equals(expected.get(i))) {
          String command = answered < pipeline.length ? pipeline[answered] : "the end";
          String place = "at " + command + " in " + List.of(pipeline);
          compareLoosely(command, actual.get(i), expected.get(i), place);
        }
        answered += expected.get(i).startsWith(">") ? 0 : 1;
      }
      assertThat(actual).hasSameSizeAs(expected);
    }

    private static void compareLoosely(
        String command, String actual, String expected, String place) {
      if (command.matches("P?TTL .*") && expected.matches(":\\d+\r\n")) {
        long slack = command.startsWith("P") ? 30_000 : 30;
        assertThat(number(actual)).as(place).isCloseTo(number(expected), within(slack));
      } else if (command.matches("(KEYS|SMEMBERS) .*") && expected.matches("(?s)[*~].*")) {
        assertThat(actual.lines().findFirst()).as(place).isEqualTo(expected.lines().findFirst());
        assertThat(texts(actual)).as(place).containsExactlyInAnyOrderElementsOf(texts(expected));
      } else {
        assertThat(actual).as(place).isEqualTo(expected);
      }
    }
  }
}
