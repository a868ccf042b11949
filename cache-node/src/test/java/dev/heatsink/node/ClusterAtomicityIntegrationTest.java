package dev.heatsink.node;

import static dev.heatsink.node.Wire.OK;
import static dev.heatsink.node.Wire.PONG;
import static dev.heatsink.node.Wire.QUEUED;
import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.integer;
import static dev.heatsink.node.Wire.pipeline;
import static dev.heatsink.node.Wire.run;
import static dev.heatsink.testkit.RawClient.bulk;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What must be atomic works within a slot, and is refused across slots. */
class ClusterAtomicityIntegrationTest extends OnSharedCluster {
  @ParameterizedTest
  @ValueSource(
      strings = {"MSETNX %s 1 %s 2", "RENAME %s %s", "EVAL return(1) 2 %s %s", "BLPOP %s %s 1"})
  void aCommandAcrossSlotsIsRefused(String command) {
    List<String> keys = keyOnEachPrimary("k");

    assertThat(call(client, command.formatted(keys.get(0), keys.get(1)))).startsWith("-CROSSSLOT");
    assertThat(call(client, "DBSIZE")).isEqualTo(integer(0));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aTransactionAcrossSlotsAppliesNothingEvenOnOnePrimary(int secondPrimary) {
    String first = keyOnEachPrimary("first").get(0);
    String second = keyOnEachPrimary("second").get(secondPrimary);

    List<String> replies =
        pipeline(client, "MULTI", "SET " + first + " 1", "SET " + second + " 2", "EXEC", "DBSIZE");

    assertThat(replies).startsWith(OK, QUEUED).endsWith(integer(0));
    assertThat(replies.get(2)).startsWith("-CROSSSLOT");
    assertThat(replies.get(3)).startsWith("-EXECABORT");
  }

  @Test
  void commandsAndScriptsWorkWithinASlot() {
    for (String tag : keyOnEachPrimary("t")) {
      assertThat(
              onTag(
                  tag,
                  "MSETNX @a 1 @b 2; RENAME @a @c; EVAL return(redis.call('get',KEYS[2])) 2 @b @c"))
          .containsExactly(integer(1), OK, bulk("1"));
    }
  }

  @Test
  void transactionsOnEveryPrimaryShareOnePipeline() {
    List<String> commands = new ArrayList<>();
    List<String> expected = new ArrayList<>();
    for (String tag : keyOnEachPrimary("t")) {
      commands.addAll(
          List.of(
              commands(
                  tag,
                  "SET @a 1; WATCH @a; GET @a; MULTI; PING; INCR @a; SET @b 2; EXEC; GET @a")));
      expected.addAll(
          List.of(
              OK,
              OK,
              bulk("1"),
              OK,
              QUEUED,
              QUEUED,
              QUEUED,
              "*3\r\n" + PONG + integer(2) + OK,
              bulk("2")));
    }

    assertThat(pipeline(client, commands.toArray(String[]::new))).isEqualTo(expected);
  }

  @Test
  void aWatchSeesAWriteThatGoesStraightToTheCluster() {
    for (String tag : keyOnEachPrimary("t")) {
      run(client, "WATCH " + tag);
      onOwner("SET " + tag + " theirs");

      assertThat(pipeline(client, "MULTI", "SET " + tag + " mine", "EXEC", "GET " + tag))
          .containsExactly(OK, QUEUED, "*-1\r\n", bulk("theirs"));
    }
  }

  @Test
  void aCommandForAllPrimariesAbortsATransaction() {
    List<String> replies = pipeline(client, "SET k v", "MULTI", "FLUSHALL", "EXEC", "GET k");

    assertThat(replies.get(2)).startsWith("-ERR").contains("'flushall' in a transaction");
    assertThat(replies.get(3)).startsWith("-EXECABORT");
    assertThat(replies).endsWith(bulk("v"));
  }

  @Test
  void aTransactionWhoseLinkBreaksDoesNotGoOnWithAnother() {
    run(client, "MULTI", "SET k 1", "INFO server", "INCR k");
    // The pause holds the first write, and INFO waits for it with the second behind.
    cluster.call(cluster.owner("k"), "CLIENT", "PAUSE", "20000", "WRITE");
    try {
      client.send("EXEC");
      Wire.eventually()
          .until(() -> cluster.call(cluster.owner("k"), "CLIENT", "LIST").contains("multi=0"));
      cluster.call(cluster.owner("k"), "CLIENT", "KILL", "TYPE", "normal");
    } finally {
      cluster.call(cluster.owner("k"), "CLIENT", "UNPAUSE");
    }

    assertThat(client.read()).startsWith(Wire.LINK_ERROR);
    assertThat(Wire.callOnceLinked(client, "EXISTS k")).isEqualTo(integer(0));
  }

  @Test
  void transactionsWithoutKeysWork() {
    assertThat(pipeline(client, "MULTI", "EXEC", "MULTI", "PING", "EXEC", "MULTI", "DISCARD"))
        .containsExactly(OK, "*0\r\n", OK, QUEUED, "*1\r\n" + PONG, OK, OK);
  }

  private List<String> onTag(String tag, String template) {
    return pipeline(client, commands(tag, template));
  }

  private static String[] commands(String tag, String template) {
    return template.replace("@", "{" + tag + "}").split("; ");
  }
}
