package dev.heatsink.local;

import dev.heatsink.client.Heatsink;
import dev.heatsink.node.Node;
import dev.heatsink.node.NodeSettings;

/**
 * A real node with an empty embedded origin, on free loopback ports. It needs no Redis, and keeps
 * nothing once it is closed. Thread-safe.
 *
 * <pre>{@code
 * try (LocalTier tier = LocalTier.start()) {
 *   tier.client().counter("views").add(1);
 * }
 * }</pre>
 */
public final class LocalTier implements AutoCloseable {
  private final Node node;
  private final Heatsink client;

  private LocalTier(Node node) {
    this.node = node;
    client = Heatsink.connect(uri());
  }

  /** Starts a tier, and returns once it serves. */
  public static LocalTier start() {
    Node node = Node.start(NodeSettings.builder().port(0).adminPort(0).threads(1).build());
    try {
      return new LocalTier(node);
    } catch (RuntimeException failure) {
      node.close();
      throw failure;
    }
  }

  /** Returns a client, which closes with the tier. */
  public Heatsink client() {
    return client;
  }

  /** Returns the URI for further clients, or for an application's configuration. */
  public String uri() {
    return "heatsink://127.0.0.1:" + port();
  }

  /** Returns the port on 127.0.0.1, which plain Redis clients can use too. */
  public int port() {
    return node.port();
  }

  @Override
  public void close() {
    client.close();
    node.close();
  }
}
