package dev.heatsink.faults.stage;

import static dev.heatsink.testkit.RedisSentinel.NAME;

import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisSentinel;
import dev.heatsink.testkit.RedisServer;
import java.util.List;

/** A primary, a replica and three sentinels. */
final class UnderSentinel extends Origin {
  private final RedisSentinel group = RedisSentinel.start(3, this::publicPort);

  UnderSentinel() {
    for (RedisServer sentinel : group.sentinels()) {
      sentinel.run("SENTINEL", "SET", NAME, "down-after-milliseconds", 600_000);
      sentinel.run("SENTINEL", "SET", NAME, "failover-timeout", 30_000);
      sentinel.run("SENTINEL", "DEBUG", "info-period", 500, "publish-period", 500);
    }
  }

  @Override
  String uri() {
    return group.uri();
  }

  @Override
  public List<RedisServer> primaries() {
    return List.of(group.primary());
  }

  @Override
  public RedisServer heirOf(RedisServer primary) {
    return group.replica();
  }

  @Override
  public void promote(RedisServer heir) {
    try (RawClient sentinel = group.sentinels().getFirst().connect()) {
      Patiently.until(
          "a sentinel to accept " + heir,
          () -> sentinel.call("SENTINEL", "FAILOVER", NAME).startsWith("+OK"));
    }
    group.awaitPromotion(heir);
  }

  @Override
  public void rejoin(RedisServer deposed, RedisServer heir) {
    String options =
        "--replicaof 127.0.0.1 %d --replica-announce-port %d"
            .formatted(publicPort(heir), publicPort(deposed));
    deposed.restart(options.split(" "));
    deposed.awaitReplicationFrom(heir);
  }

  @Override
  void stopServers() {
    group.close();
  }
}
