package dev.heatsink.faults.stage;

import dev.heatsink.testkit.FaultProxy;
import dev.heatsink.testkit.RedisServer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Redis servers, which nodes know only by their proxies. No replica takes over unless it is told
 * to, so that the harness knows of every loss. One thread at a time may change it.
 */
public abstract sealed class Origin implements AutoCloseable
    permits Standalone, UnderSentinel, Cluster {
  /** The kinds of origin. */
  public enum Kind {
    STANDALONE,
    SENTINEL,
    CLUSTER;

    Origin start() {
      return switch (this) {
        case STANDALONE -> new Standalone();
        case SENTINEL -> new UnderSentinel();
        case CLUSTER -> new Cluster();
      };
    }
  }

  private final Map<RedisServer, FaultProxy> proxies = new LinkedHashMap<>();

  abstract String uri();

  public abstract List<RedisServer> primaries();

  public RedisServer owner(String key) {
    return primaries().getFirst();
  }

  /** Returns the server that would take a primary's place, which is itself if it has no replica. */
  public abstract RedisServer heirOf(RedisServer primary);

  /** Has the heir of a primary that is dead or frozen serve in its place. */
  public abstract void promote(RedisServer heir);

  /** Starts a primary again, as a replica of its heir. */
  public abstract void rejoin(RedisServer deposed, RedisServer heir);

  abstract void stopServers();

  List<RedisServer> servers() {
    return List.copyOf(proxies.keySet());
  }

  public final FaultProxy proxyOf(RedisServer server) {
    return proxies.computeIfAbsent(server, _ -> FaultProxy.to(server.port()));
  }

  final int publicPort(RedisServer server) {
    return proxyOf(server).port();
  }

  @Override
  public final void close() {
    stopServers();
    proxies.values().forEach(FaultProxy::close);
  }
}
