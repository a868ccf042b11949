package dev.heatsink.faults.stage;

import dev.heatsink.testkit.RedisServer;
import java.util.List;

/** One server, which comes back empty from a crash. */
final class Standalone extends Origin {
  private final RedisServer server = RedisServer.start();
  private final String uri = proxyOf(server).uri();

  @Override
  String uri() {
    return uri;
  }

  @Override
  public List<RedisServer> primaries() {
    return List.of(server);
  }

  @Override
  public RedisServer heirOf(RedisServer primary) {
    return server;
  }

  @Override
  public void promote(RedisServer heir) {
    server.restart();
  }

  @Override
  public void rejoin(RedisServer deposed, RedisServer heir) {}

  @Override
  void stopServers() {
    server.close();
  }
}
