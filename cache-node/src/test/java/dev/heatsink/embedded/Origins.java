package dev.heatsink.embedded;

import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisServer;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A real Redis and an embedded origin for one test class, both emptied after each test. */
final class Origins implements BeforeAllCallback, AfterEachCallback, AfterAllCallback {
  enum Kind {
    REDIS,
    EMBEDDED
  }

  private final List<RawClient> clients = new ArrayList<>();
  private RedisServer redis;
  private Vertx vertx;
  private int embeddedPort;

  RawClient connect(Kind kind, int protocol) {
    RawClient client = RawClient.connect(port(kind));
    clients.add(client);
    client.call("HELLO", Integer.toString(protocol));
    return client;
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    redis = RedisServer.start("--hz", "100");
    vertx = Vertx.vertx();
    embeddedPort = EmbeddedOrigin.start(vertx, 64 << 20).await();
  }

  @Override
  public void afterEach(ExtensionContext context) {
    clients.forEach(RawClient::close);
    clients.clear();
    for (Kind kind : Kind.values()) {
      try (RawClient client = RawClient.connect(port(kind))) {
        client.call("FLUSHALL");
      }
    }
  }

  @Override
  public void afterAll(ExtensionContext context) {
    vertx.close().await();
    redis.close();
  }

  private int port(Kind kind) {
    return kind == Kind.REDIS ? redis.port() : embeddedPort;
  }
}
