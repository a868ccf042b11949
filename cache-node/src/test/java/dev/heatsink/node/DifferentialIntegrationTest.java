package dev.heatsink.node;

import static dev.heatsink.node.Front.COMBINED_WRITES;
import static dev.heatsink.node.Front.COPY_HITS;
import static dev.heatsink.node.Wire.frames;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.origin.Housekeeping;
import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisServer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sends the same bytes to a node and to a bare Redis, and expects the same bytes back. */
@ParameterizedClass(name = "RESP{0}")
@ValueSource(ints = {2, 3})
class DifferentialIntegrationTest {
  private static final int DIFFERENCES_SHOWN = 12;

  @AutoClose private static final RedisServer BARE = RedisServer.start("--hz", "100");

  @AutoClose private final Rig rig = Rig.start();

  @AutoClose private final RawClient behindBare = BARE.connect();

  private final RawClient behindNode = rig.connectToOrigin();
  private final List<String> differences = new ArrayList<>();

  @Parameter private int protocol;
  @AutoClose private RawClient bare;
  private RawClient node;

  @BeforeEach
  void startEmpty() {
    Wire.run(behindBare, "FLUSHALL");
    connect();
  }

  @AfterEach
  void repliesAndDataAreTheSame() {
    assertThat(differences).isEmpty();
    assertThat(digestOfData(behindNode)).isEqualTo(digestOfData(behindBare));
  }

  private static String digestOfData(RawClient origin) {
    String delete = "DEL " + Housekeeping.DIRECTORY_KEY;
    String results = Wire.pipeline(origin, "MULTI", delete, "DEBUG DIGEST", "EXEC").get(3);
    return results.substring(results.indexOf('+'));
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3})
  void randomPipelines(long seed) {
    Traffic traffic = new Traffic(seed * 10 + protocol, protocol);
    for (int round = 0; round < 4; round++) {
      long hits = rig.metric(COPY_HITS);
      long combined = rig.metric(COMBINED_WRITES);
      compare(traffic.freshKeys());
      for (double writeShare : new double[] {0.01, 0.7, 0.1}) {
        for (int i = 0; i < 25; i++) {
          compare(traffic.pipeline(writeShare));
          String write = traffic.write();
          behindNode.sendRaw(write);
          behindBare.sendRaw(write);
          behindNode.read();
          behindBare.read();
        }
      }
      assertThat(rig.metric(COPY_HITS)).isGreaterThan(hits + 20);
      assertThat(rig.metric(COMBINED_WRITES)).isGreaterThan(combined + 20);
    }
  }

  @Test
  void everyReadOfPresentAndAbsentKeysFromColdToHot() {
    Traffic traffic = new Traffic(0, protocol);
    compare(traffic.freshKeys());
    for (String read : CommandCatalog.READS) {
      for (int index : new int[] {0, -1}) {
        List<String> burst = Collections.nCopies(10, traffic.onKey(read, index));
        compare(burst);
        compare(burst);
      }
    }

    assertThat(rig.metric(COPY_HITS)).isGreaterThan(500);
  }

  @Test
  void everyWriteOfPresentAndAbsentKeysBetweenHotReads() {
    Traffic traffic = new Traffic(0, protocol);
    for (String write : CommandCatalog.WRITES) {
      compare(traffic.freshKeys(1));
      List<String> reads =
          CommandCatalog.COMMON_READS.stream().map(read -> traffic.onKey(read, 0)).toList();
      compare(Collections.nCopies(12, reads).stream().flatMap(List::stream).toList());
      List<String> pipeline = new ArrayList<>(reads);
      pipeline.add(traffic.onKey(write, 0));
      pipeline.addAll(reads);
      pipeline.add(traffic.onKey(write, -1));
      compare(pipeline);
    }

    assertThat(rig.metric(COPY_HITS)).isGreaterThan(500);
  }

  @Test
  void everyKindOfScriptResultAloneAndInATransaction() {
    Traffic traffic = new Traffic(0, protocol);
    compare(traffic.freshKeys());
    for (String body : CommandCatalog.SCRIPTS) {
      String eval = traffic.script("EVAL", body);
      compare(List.of(eval, frames("MULTI"), eval, frames("EXEC")));
    }
  }

  @Test
  void inlineCommands() {
    compare(
        List.of(
            "PING\r\n",
            "\r\n  set  k   \"two words\\x21\\n\"\n",
            "*0\r\nGET k\r\n",
            "*-1\r\nappend k 'it\\'s'\r\n",
            "GET \"k\"\r\n",
            "ECHO \"\"\r\n",
            "nosuch a b\r\n"));
  }

  @Test
  void connectionCommandsInsideATransaction() {
    for (String command :
        List.of("SELECT 1", "HELLO 3", "HELLO 2", "CLIENT SETNAME queued", "PING", "WAIT 0 0")) {
      List<String> pipeline =
          List.of(
              "HSET h f v",
              "MULTI",
              command,
              "HGETALL h",
              "EXEC",
              "HGETALL h",
              "CLIENT GETNAME",
              "RESET",
              "HGETALL h");
      compare(pipeline.stream().map(Wire::frames).toList());
      bare.close();
      connect();
    }
  }

  private void connect() {
    node = rig.connect();
    bare = BARE.connect();
    compare(List.of(frames("HELLO " + protocol)));
  }

  private void compare(List<String> requests) {
    String bytes = String.join("", requests);
    node.sendRaw(bytes);
    bare.sendRaw(bytes);
    for (int i = 0; i < requests.size(); i++) {
      String expected = withoutClientId(bare.read());
      String actual = withoutClientId(node.read());
      if (!actual.equals(expected)) {
        note(requests.subList(Math.max(0, i - 3), i + 1), expected, actual);
      }
    }
  }

  private void note(List<String> lastRequests, String expected, String actual) {
    String requests =
        String.join("; ", lastRequests).replaceAll("[*$]\\d+\r\n", "").replace("\r\n", " ");
    String replies = "%n  Redis: %s%n  node:  %s".formatted(expected, actual).replace("\r\n", "|");
    if (differences.stream().noneMatch(difference -> difference.endsWith(replies))) {
      differences.add(System.lineSeparator() + requests + replies);
    }
    if (differences.size() == DIFFERENCES_SHOWN) {
      throw new AssertionError("too many differences to go on");
    }
  }

  /** HELLO tells the number of the connection, which no two servers need agree on. */
  private static String withoutClientId(String reply) {
    return reply.replaceAll("\\$2\r\nid\r\n:\\d+", "id");
  }
}
