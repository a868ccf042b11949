package dev.heatsink.node;

import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.eventually;
import static dev.heatsink.node.Wire.repeat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisCluster;
import dev.heatsink.testkit.RedisServer;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What an operator sees of the shards of a cluster origin. */
class ClusterObservingIntegrationTest {
  @AutoClose private final RedisCluster cluster = RedisCluster.start(3, 0);
  @AutoClose private final Front front = new Front(cluster.uri());
  private final RawClient client = front.connect();

  @Test
  void theBusiestShardIsNamedAndItsDeathLeavesTheNodeReady() {
    RedisServer shard = shardThatTheHealthCheckAsks();
    String key = cluster.keyOn(shard, "k");
    String address = "127.0.0.1:" + shard.port();

    eventually()
        .untilAsserted(() -> {
          repeat(client, 400, "TTL " + key);
          JsonObject tier = new JsonObject(front.get("/api/tier").body());
          assertThat(tier.getJsonArray("primaries").getJsonObject(0).getString("address"))
              .isEqualTo(address);
          assertThat(tier.getDouble("primarySkew")).isBetween(2.5, 3.0);
          assertThat(tier.getDouble("primaryDemandSkew")).isEqualTo(3);
        });
    assertThat(front.metric("heatsink_primary_commands_total\\{primary=\"" + address + "\"}"))
        .isGreaterThanOrEqualTo(400);

    shard.kill();
    assertThat(call(client, "TTL " + key)).startsWith("-");
    long killedAt = System.nanoTime();
    eventually()
        .failFast(() -> assertThat(front.get("/health/ready").body()).isEqualTo("ready\n"))
        .until(() -> System.nanoTime() - killedAt > Duration.ofMillis(1500).toNanos());
  }

  private RedisServer shardThatTheHealthCheckAsks() {
    cluster.members().forEach(member -> cluster.call(member, "CONFIG", "RESETSTAT"));
    return eventually()
        .until(
            () ->
                cluster.members().stream()
                    .filter(m -> cluster.call(m, "INFO", "commandstats").contains("cluster|nodes"))
                    .findAny(),
            found -> found.isPresent())
        .orElseThrow();
  }
}
