package dev.heatsink.node;

import static dev.heatsink.node.Wire.LINK_ERROR;
import static dev.heatsink.node.Wire.OK;
import static dev.heatsink.node.Wire.PONG;
import static dev.heatsink.node.Wire.bulks;
import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.eventually;
import static dev.heatsink.node.Wire.pipeline;
import static dev.heatsink.node.Wire.run;
import static dev.heatsink.testkit.RawClient.bulk;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisCluster;
import dev.heatsink.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A shard without a replica dies, and only its own keys fail. */
class ClusterDeadShardIntegrationTest {
  /** Of five primaries, two can go and leave a majority. */
  @AutoClose private final RedisCluster cluster = RedisCluster.start(5, 0);

  @AutoClose
  private final Front front =
      new Front(cluster.uri(), settings -> settings.originTimeout(Duration.ofSeconds(1)));

  private final RawClient client = front.connect();
  private final List<RedisServer> members = cluster.members();
  private final List<String> keys =
      members.stream().map(member -> cluster.keyOn(member, "k")).toList();

  @BeforeEach
  void copyAKeyOfEachShard() {
    for (String key : keys) {
      run(client, "SET " + key + " v");
      front.copy(client, "GET " + key);
    }
  }

  @Test
  void killedShardsFailAlone() {
    members.get(1).kill();
    assertFailsAlone(keys.get(1));

    members.get(0).kill();
    assertFailsAlone(keys.get(0));
    assertNewClientsAreServed();
  }

  @Test
  void frozenShardsFailAloneAndComeBack() {
    members.get(1).freeze();
    assertFailsAlone(keys.get(1));
    members.get(1).thaw();
    eventually().until(() -> call(client, "GET " + keys.get(1)), bulk("v")::equals);

    members.get(0).freeze();
    assertFailsAlone(keys.get(0));
    assertNewClientsAreServed();
  }

  @Test
  void nothingRunsBehindAWatchOrMultiThatFailed() {
    RawClient reset = front.connect();
    run(reset, "RESET");
    members.get(0).freeze();

    reset.sendRaw(Wire.frames("MULTI", "SET " + keys.get(2) + " x", "EXEC"));
    client.sendRaw(
        Wire.frames("WATCH " + keys.get(0), "MULTI", "SET " + keys.get(2) + " x", "EXEC"));

    for (RawClient failed : List.of(reset, client)) {
      assertThat(failed.read()).startsWith(LINK_ERROR);
      assertThat(failed.isClosedByServer()).isTrue();
    }
    assertThat(call(front.connect(), "GET " + keys.get(2))).isEqualTo(bulk("v"));
  }

  @Test
  void aSubscriberMovesOnAndAScatteredWriteSaysWhatMayHaveRun() {
    members.get(0).kill();

    eventually().until(() -> call(client, "SUBSCRIBE news"), reply -> reply.startsWith("*3"));
    assertThat(call(front.connect(), "DEL " + keys.get(0) + " " + keys.get(1)))
        .startsWith(LINK_ERROR)
        .doesNotContain("nothing");
  }

  @Test
  void repliesBehindAFrozenShardCountAgainstTheNodesMemory() {
    try (Front small =
        new Front(
            cluster.uri(),
            settings -> settings.clientMemory(2 << 20).originTimeout(Duration.ofMinutes(1)))) {
      RawClient greedy = small.connect();
      run(greedy, "SET " + keys.get(2) + " " + "v".repeat(200_000));
      members.get(1).freeze();

      greedy.sendRaw(
          Wire.frames("GET " + keys.get(1)) + Wire.frames("GET " + keys.get(2)).repeat(30));

      assertThat(greedy.isClosedByServer()).isTrue();
    }
  }

  private void assertFailsAlone(String lost) {
    List<String> replies =
        pipeline(
            client,
            "GET " + keys.get(2),
            "GET " + lost,
            "SET " + keys.get(3) + " w",
            "GET " + keys.get(3),
            "MGET " + keys.get(2) + " " + lost);

    assertThat(List.of(replies.get(0), replies.get(2), replies.get(3)))
        .containsExactly(bulk("v"), OK, bulk("w"));
    assertThat(List.of(replies.get(1), replies.get(4)))
        .allMatch(reply -> reply.startsWith(LINK_ERROR) || reply.startsWith("-CLUSTERDOWN"));
  }

  /** The first member, which the URI names, is gone by now. */
  private void assertNewClientsAreServed() {
    assertThat(
            pipeline(front.connect(), "HELLO 3", "PING", "MGET " + keys.get(2) + " " + keys.get(4)))
        .endsWith(PONG, bulks("v", "v"));
  }
}
