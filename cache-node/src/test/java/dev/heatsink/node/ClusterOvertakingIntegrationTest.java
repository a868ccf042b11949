package dev.heatsink.node;

import static dev.heatsink.node.Wire.OK;
import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.eventually;
import static dev.heatsink.node.Wire.run;
import static dev.heatsink.testkit.RawClient.bulk;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.FaultProxy;
import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisCluster;
import dev.heatsink.testkit.RedisServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A primary disowns a slot for a moment, while a proxy holds its replies. */
class ClusterOvertakingIntegrationTest {
  @AutoClose private final RedisCluster cluster = RedisCluster.start(3, 0);
  private final RedisServer owner = cluster.members().get(2);
  private final RedisServer other = cluster.members().get(0);
  private final String key = cluster.keyOn(owner, "k");
  @AutoClose private final FaultProxy proxy = FaultProxy.to(owner.port());

  @Test
  void aWriteThatWasSentAwayDoesNotFollowALaterOneThatHasRun() {
    announceTheProxy();
    try (Front front = new Front(cluster.uri())) {
      RawClient client = front.connect();
      run(client, "DEL " + key);
      proxy.holdRepliesFromRequest("earlier");

      giveSlotTo(other);
      client.send("SET", key, "earlier");
      eventually().until(() -> proxy.heldReplies().contains("MOVED"));
      giveSlotTo(owner);
      client.send("SET", key, "later");
      eventually().until(() -> cluster.call(owner, "GET", key).contains("later"));
      proxy.release();

      assertThat(client.read()).startsWith("-TRYAGAIN");
      assertThat(client.read()).isEqualTo(OK);
      assertThat(call(client, "GET " + key)).isEqualTo(bulk("later"));
    }
  }

  private void announceTheProxy() {
    owner.run("CONFIG", "SET", "cluster-announce-port", "" + proxy.port());
    for (RedisServer member : cluster.members()) {
      eventually().until(() -> member.run("CLUSTER", "NODES").contains(":" + proxy.port() + "@"));
    }
  }

  /** Only the owner is told. */
  private void giveSlotTo(RedisServer primary) {
    String id = primary.run("CLUSTER", "MYID").lines().toList().get(1);
    owner.run("CLUSTER", "SETSLOT", "" + cluster.slot(key), "NODE", id);
  }
}
