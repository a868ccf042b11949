package dev.heatsink.node;

import dev.heatsink.command.CommandTable;
import dev.heatsink.core.link.Address;
import dev.heatsink.core.link.Dialer;
import dev.heatsink.core.link.Futures;
import dev.heatsink.core.link.Loop;
import dev.heatsink.origin.Atlas;
import dev.heatsink.origin.Courier;
import dev.heatsink.origin.OriginMonitor;
import dev.heatsink.origin.OriginUri;
import dev.heatsink.server.RespServer;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A node's way to the origin, for a tool that runs without a node. Its loop owns the dialer and the
 * courier.
 *
 * @param problem what would keep a node from serving, if anything
 */
public record OriginVisit(
    Executor loop, Dialer dialer, Courier courier, OriginMonitor.@Nullable Problem problem) {
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  /**
   * Looks at the origin once, does some work on the loop, and closes all links.
   *
   * @throws java.util.concurrent.CompletionException if the work fails
   */
  public static <T> T run(
      OriginUri uri, Security security, Function<OriginVisit, CompletableFuture<T>> work) {
    security.checkFits(uri, List.of());
    Vertx vertx = Node.newVertx(1);
    Loop loop = new Loop(RespServer.loopOf(vertx.getOrCreateContext()));
    Dialer dialer = security.dialer(loop, uri, TIMEOUT);
    try {
      return Futures.on(loop.executor(), () -> begin(loop, dialer, uri).thenCompose(work)).join();
    } finally {
      dialer.close();
      vertx.close().await();
    }
  }

  /** Returns the primaries as last seen. Any thread may ask. */
  public List<Address> primaries() {
    return courier.layout().primaries();
  }

  private static CompletableFuture<OriginVisit> begin(Loop loop, Dialer dialer, OriginUri uri) {
    Atlas atlas = new Atlas(uri);
    OriginMonitor monitor = new OriginMonitor(loop, dialer, atlas, new CommandTable(), uri, false);
    Courier courier = new Courier(loop, dialer, atlas, uri);
    return monitor
        .check()
        .thenApply(_ -> new OriginVisit(loop.executor(), dialer, courier, monitor.problem()));
  }
}
