package dev.heatsink.node;

import static dev.heatsink.node.Wire.bulks;
import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.integer;
import static dev.heatsink.node.Wire.pipeline;
import static dev.heatsink.node.Wire.repeat;
import static dev.heatsink.node.Wire.run;
import static dev.heatsink.testkit.RawClient.bulk;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisServer;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Passwords and ACL rules hold on every primary. */
class ClusterRightsIntegrationTest extends OnSharedCluster {
  @AfterEach
  void openTheClusterAgain() {
    onEveryPrimary("ACL SETUSER default nopass");
    onEveryPrimary("ACL DELUSER clerk");
  }

  @Test
  void aPasswordIsNeededForEveryPrimary() {
    onEveryPrimary("ACL SETUSER default resetpass >secret");
    try (Front guarded = new Front(cluster.uri().replace("//", "//:secret@"))) {
      RawClient member = guarded.connect();
      RawClient stranger = guarded.connect();
      run(member, "AUTH secret");
      assertThat(call(stranger, "AUTH wrong")).startsWith("-WRONGPASS");

      for (String key : keyOnEachPrimary("k")) {
        run(member, "SET " + key + " v");
        assertThat(guarded.copy(member, "GET " + key)).isEqualTo(bulk("v"));
        assertThat(call(stranger, "GET " + key)).startsWith("-NOAUTH");
      }
      assertThat(pipeline(stranger, "MGET a b", "KEYS *", "DBSIZE", "SCAN 0", "FLUSHALL"))
          .allMatch(reply -> reply.startsWith("-NOAUTH"));
      assertThat(call(member, "DBSIZE")).isEqualTo(integer(3));
    }
  }

  @Test
  void aUserGetsOnlyItsKeysAndCommandsEvenIfOthersHaveCopies() {
    onEveryPrimary("ACL SETUSER clerk on >secret ~open* +@all -@admin -flushall -cluster");
    RawClient clerk = front.connect();
    run(clerk, "AUTH clerk secret");
    List<String> open = keyOnEachPrimary("open");
    open.forEach(key -> run(clerk, "SET " + key + " v"));

    for (String closed : keyOnEachPrimary("closed")) {
      run(client, "SET " + closed + " hidden");
      front.copy(client, "GET " + closed);
      assertThat(
              pipeline(
                  clerk,
                  "GET " + closed,
                  "SET " + closed + " x",
                  "MGET " + open.get(0) + " " + closed,
                  "FLUSHALL"))
          .allMatch(reply -> reply.startsWith("-NOPERM"));
    }
    assertThat(call(clerk, "MGET " + String.join(" ", open))).isEqualTo(bulks("v", "v", "v"));
  }

  @Test
  void withoutAUserInTheUriNothingRunsOnJustOnePrimary() {
    keyOnEachPrimary("k").forEach(key -> onOwner("SET " + key + " v"));
    onEveryPrimary("ACL SETUSER default resetpass >secret");

    try (Front blind = new Front(cluster.uri())) {
      RawClient member = blind.connect();
      assertThat(call(member, "DBSIZE")).startsWith("-NOAUTH");
      run(member, "AUTH secret");

      assertThat(pipeline(member, "FLUSHALL", "KEYS *", "GET k"))
          .allSatisfy(reply -> assertThat(reply).startsWith("-ERR").contains("CLUSTER NODES"));
      Wire.eventually().until(() -> blind.get("/health/ready").statusCode() == 503);
    }
    assertThat(onEveryPrimary("KEYS k*")).doesNotContain(bulks());
  }

  @Test
  void aTransactionThatTheUserMayNotBeginOrFinishRunsNothing() {
    onEveryPrimary("ACL SETUSER clerk on >secret ~* +@all -multi -del");
    run(client, "AUTH clerk secret");
    assertThat(pipeline(client, "MULTI", "SET k v", "EXEC").get(2))
        .startsWith("-EXECABORT")
        .contains("NOPERM");

    onEveryPrimary("ACL SETUSER clerk +multi");
    assertThat(pipeline(client, "MULTI", "SET k v", "DEL k", "EXEC").get(3))
        .startsWith("-EXECABORT")
        .contains("NOPERM");

    assertThat(call(client, "EXISTS k")).isEqualTo(integer(0));
  }

  @Test
  void aScriptCannotSendTheNodeToAnotherServer() {
    try (RedisServer stranger = RedisServer.start();
        RawClient watcher = stranger.connect()) {
      String forged = "MOVED " + cluster.slot("k") + " 127.0.0.1:" + stranger.port();
      run(watcher, "CONFIG RESETSTAT");

      String twice = "if redis.call('incr', KEYS[1]) < 3 then return {err = ARGV[1]} end return 7";
      assertThat(client.call("EVAL", twice, "1", "k", forged)).contains("may or may not have run");

      assertThat(call(watcher, "INFO stats")).contains("total_connections_received:0");
    }
  }

  @Test
  void aScriptsOwnErrorIsNoRedirection() {
    String script = "redis.call('incr', KEYS[1]) return {err = 'MOVED 1 127.0.0.1:1'}";

    assertThat(client.call("EVAL", script, "1", "k")).startsWith("-MOVED 1 ");
    assertThat(call(client, "GET k")).isEqualTo(bulk("1"));
  }

  @Test
  void aSubscriberThatChangesItsUserHasThatUsersChannels() {
    onEveryPrimary("ACL SETUSER clerk on >secret resetchannels &open +@all");
    run(client, "HELLO 3", "SUBSCRIBE open", "AUTH clerk secret");

    assertThat(call(client, "SUBSCRIBE closed")).startsWith("-NOPERM");
  }

  @Test
  void aUserWhoMayOnlyGetReachesEveryPrimary() {
    onEveryPrimary("ACL SETUSER clerk on >secret ~* +get");
    run(client, "AUTH clerk secret");

    for (String key : keyOnEachPrimary("k")) {
      onOwner("SET " + key + " v");
      assertThat(repeat(client, 50, "GET " + key)).containsOnly(bulk("v"));
    }
  }
}
