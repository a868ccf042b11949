package dev.heatsink.faults.stage;

import dev.heatsink.testkit.RedisCluster;
import dev.heatsink.testkit.RedisServer;
import java.util.List;

/** Three primaries, each with a replica. */
public final class Cluster extends Origin {
  /** Longer than a primary is paused for. */
  private static final int NODE_TIMEOUT_MILLIS = 3000;

  private final RedisCluster cluster = RedisCluster.start(3, 1);

  Cluster() {
    for (RedisServer member : cluster.members()) {
      member.run("CONFIG", "SET", "cluster-announce-port", publicPort(member));
      member.run("CONFIG", "SET", "cluster-replica-no-failover", "yes");
      member.run("CONFIG", "SET", "hz", 20, "cluster-node-timeout", NODE_TIMEOUT_MILLIS);
    }
    for (RedisServer member : cluster.members()) {
      Patiently.until(member + " to name only proxies", () -> namesOnlyProxies(member));
    }
  }

  /** Returns the servers, for what only a cluster can do. */
  public RedisCluster members() {
    return cluster;
  }

  @Override
  String uri() {
    return proxyOf(cluster.members().getFirst()).uri();
  }

  @Override
  public List<RedisServer> primaries() {
    return cluster.primaries();
  }

  @Override
  public RedisServer owner(String key) {
    return cluster.owner(key);
  }

  @Override
  public RedisServer heirOf(RedisServer primary) {
    return cluster.replicaOf(primary);
  }

  @Override
  public void promote(RedisServer heir) {
    heir.run("CLUSTER", "FAILOVER", "TAKEOVER");
    cluster.awaitPromotion(heir);
  }

  @Override
  public void rejoin(RedisServer deposed, RedisServer heir) {
    String options =
        "--hz 20 --cluster-replica-no-failover yes --cluster-node-timeout %d --cluster-announce-port %d"
            .formatted(NODE_TIMEOUT_MILLIS, publicPort(deposed));
    cluster.rejoin(deposed, options.split(" "));
    deposed.awaitReplicationFrom(heir);
  }

  @Override
  void stopServers() {
    cluster.close();
  }

  private boolean namesOnlyProxies(RedisServer member) {
    String view = member.run("CLUSTER", "NODES");
    return servers().stream().allMatch(other -> view.contains(":" + publicPort(other) + "@"));
  }
}
