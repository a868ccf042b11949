package dev.heatsink.node;

import dev.heatsink.core.link.Loop;
import dev.heatsink.embedded.EmbeddedOrigin;
import dev.heatsink.origin.OriginUri;
import dev.heatsink.server.RespServer;
import io.lettuce.core.resource.EpollProvider;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.transport.Transport;
import java.util.List;
import java.util.stream.Stream;

/** A running cache node. Its methods block, and any thread but an event loop may call them. */
public final class Node implements AutoCloseable {
  /**
   * The admin loop, the mover's, the embedded origin's, and the one that Vert.x gives the starting
   * thread.
   */
  private static final int OTHER_LOOPS = 4;

  private final Vertx vertx;
  private final String origin;
  private final int port;
  private final int clusterPort;
  private final int adminPort;
  private final Supervisor supervisor;
  private final Promise<Void> finished = Promise.promise();

  private Node(Vertx vertx, NodeSettings settings) {
    this.vertx = vertx;
    OriginUri uri = settings.origin == null ? startEmbedded(vertx) : settings.origin;
    origin = settings.origin == null ? NodeSettings.EMBEDDED : uri.toString();
    settings.security.watch(vertx);
    Commons commons = Commons.of(settings, uri);
    List<Worker> workers =
        Stream.generate(() -> new Worker(commons)).limit(settings.threads).toList();
    workers.forEach(worker -> vertx.deployVerticle(worker).await());
    supervisor = new Supervisor(commons, workers, newLoop(vertx));
    vertx.deployVerticle(supervisor).await();
    port = workers.getFirst().port();
    clusterPort = workers.getFirst().clusterPort();
    adminPort = supervisor.port();
    supervisor.whenDrained().onSuccess(finished::tryComplete);
  }

  /**
   * Starts a node and returns once it listens. The origin need not be up.
   *
   * @throws StartException if a port is taken, or the origin is not one that the node can serve
   */
  public static Node start(NodeSettings settings) {
    Vertx vertx = newVertx(settings.threads + OTHER_LOOPS);
    try {
      return new Node(vertx, settings);
    } catch (RuntimeException failure) {
      vertx.close().await();
      throw failure;
    }
  }

  /** Returns the port for clients. */
  public int port() {
    return port;
  }

  /** Returns the port for cluster clients, or 0 if there is none. */
  public int clusterPort() {
    return clusterPort;
  }

  public int adminPort() {
    return adminPort;
  }

  /** Returns the origin's URI without its credentials, or "embedded". */
  public String origin() {
    return origin;
  }

  /**
   * Hands the node's slots over, lets its clients finish, and closes it, all within 27 s. It may be
   * called while a drain is under way, or after one.
   */
  public void drain() {
    synchronized (this) {
      if (!finished.future().isComplete()) {
        supervisor.drain();
      }
    }
    awaitDrained();
  }

  /** Waits until the node has drained, whoever asked it to, and closes it. */
  public void awaitDrained() {
    finished.future().await();
    close();
  }

  /** Closes all connections. Requests in flight get no reply, and to the tier the node has died. */
  @Override
  public synchronized void close() {
    finished.tryComplete();
    vertx.close().await();
  }

  static Vertx newVertx(int loops) {
    return Vertx.builder()
        .with(
            new VertxOptions()
                .setEventLoopPoolSize(loops)
                .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)))
        // Lettuce's channels run on these loops, so the transport has to be its choice.
        .withTransport(EpollProvider.isAvailable() ? Transport.EPOLL : Transport.NIO)
        .build();
  }

  static <T> Future<T> cannotListen(String host, int port, String option, Throwable cause) {
    return Future.failedFuture(
        new StartException(
            "cannot listen on %s:%d (%s); choose another %s"
                .formatted(host, port, cause.getMessage(), option),
            cause));
  }

  private static Loop newLoop(Vertx vertx) {
    Promise<Loop> loop = Promise.promise();
    vertx.deployVerticle(context -> {
      loop.complete(new Loop(RespServer.loopOf(context)));
      return Future.succeededFuture();
    });
    return loop.future().await();
  }

  private static OriginUri startEmbedded(Vertx vertx) {
    long maxBytes = Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 4);
    return OriginUri.parse("redis://127.0.0.1:" + EmbeddedOrigin.start(vertx, maxBytes).await());
  }
}
