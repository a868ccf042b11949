package dev.heatsink.node;

import static dev.heatsink.node.Wire.OK;
import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.callOnceLinked;
import static dev.heatsink.node.Wire.eventually;
import static dev.heatsink.node.Wire.integer;
import static dev.heatsink.node.Wire.pipeline;
import static dev.heatsink.node.Wire.run;
import static dev.heatsink.testkit.RawClient.bulk;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisCluster;
import dev.heatsink.testkit.RedisServer;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A node follows a replica's promotion. Each test has a shard of its own. */
class ClusterFailoverIntegrationTest {
  @AutoClose private static final RedisCluster CLUSTER = RedisCluster.start(3, 1);

  @Test
  void aManualFailoverFailsNoRequestAndLeavesNoStaleCopy() {
    RedisServer old = CLUSTER.members().get(1);
    String key = CLUSTER.keyOn(old, "k");
    try (Front front = new Front(old.uri())) {
      RawClient client = clientWithCopy(front, key);

      run(client, "ACL SETUSER clerk on >secret ~* +@all");
      RedisServer promoted = CLUSTER.failOver(old);
      assertThat(CLUSTER.call(promoted, "ACL", "USERS")).contains("clerk");
      CLUSTER.call(promoted, "SET", key, "1");
      // A deposed primary is believed until it shows that it is one.
      CLUSTER.awaitReplication(promoted);

      assertThat(pipeline(client, "GET " + key, "INCR " + key))
          .containsExactly(bulk("1"), integer(2));
      assertCopiesFollow(promoted, front, key);
    }
  }

  @Test
  void aKilledPrimaryIsReplacedAlthoughTheUriNamesIt() {
    RedisServer old = CLUSTER.members().get(0);
    RedisServer replica = CLUSTER.replicaOf(old);
    String key = CLUSTER.keyOn(old, "k");
    try (Front front = new Front(old.uri())) {
      RawClient client = clientWithCopy(front, key);

      old.kill();
      CLUSTER.awaitPromotion(replica);
      CLUSTER.call(replica, "SET", key, "1");

      assertThat(callOnceLinked(client, "GET " + key)).isEqualTo(bulk("1"));
      assertThat(call(client, "INCR " + key)).isEqualTo(integer(2));
      assertCopiesFollow(replica, front, key);
    }
  }

  @Test
  void waitCountsTheReplicasOfThePrimaryThatWasWritten() {
    RedisServer primary = CLUSTER.members().get(2);
    RedisServer replica = CLUSTER.replicaOf(primary);
    String write = "SET " + CLUSTER.keyOn(primary, "k") + " v";
    // A replica is a member like any other.
    try (Front front = new Front(CLUSTER.members().get(3).uri())) {
      RawClient client = front.connect();
      assertThat(pipeline(client, write, "WAIT 1 10000")).containsExactly(OK, integer(1));

      replica.freeze();
      try {
        assertThat(pipeline(client, write, "WAIT 1 100")).containsExactly(OK, integer(0));
      } finally {
        replica.thaw();
      }
    }
  }

  @Test
  void theDirectoryOutlivesItsPrimary() {
    try (RedisCluster cluster = RedisCluster.start(3, 1);
        Front one = new Front(cluster.uri());
        Front other = new Front(cluster.uri())) {
      eventually().until(() -> one.metric("heatsink_tier_members") == 2);
      RedisServer old = cluster.owner("heatsink:directory");
      RedisServer replica = cluster.replicaOf(old);

      old.kill();
      cluster.awaitPromotion(replica);

      try (Front third = new Front(replica.uri())) {
        for (Front node : List.of(one, other, third)) {
          eventually().until(() -> node.metric("heatsink_tier_members") == 3);
        }
      }
    }
  }

  private static RawClient clientWithCopy(Front front, String key) {
    RawClient client = front.connect();
    run(client, "SET " + key + " old");
    CLUSTER.awaitReplication(CLUSTER.owner(key));
    front.copy(client, "GET " + key);
    return client;
  }

  private static void assertCopiesFollow(RedisServer promoted, Front front, String key) {
    RawClient client = front.connect();
    assertThat(front.copy(client, "GET " + key)).isEqualTo(bulk("2"));
    assertThat(CLUSTER.call(promoted, "INCR", key)).isEqualTo(integer(3));
    assertThat(call(client, "GET " + key)).isEqualTo(bulk("3"));
  }
}
