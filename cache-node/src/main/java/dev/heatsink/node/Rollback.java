package dev.heatsink.node;

import dev.heatsink.command.CommandTable;
import dev.heatsink.core.link.Dialer;
import dev.heatsink.core.link.Loop;
import dev.heatsink.origin.Atlas;
import dev.heatsink.origin.Courier;
import dev.heatsink.origin.OriginMonitor;
import dev.heatsink.origin.OriginUri;
import dev.heatsink.salt.Protocol;
import dev.heatsink.salt.SaltException;
import dev.heatsink.server.RespServer;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Leaves an origin as if no key had ever been salted. It needs no node. */
public final class Rollback {
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  private Rollback() {}

  /**
   * Folds every salt, and returns how many there were. It may be repeated.
   *
   * @throws IllegalArgumentException if the URI is malformed
   * @throws StartException if the origin cannot be used
   */
  public static int foldAll(String origin) {
    return foldAll(origin, Security.builder().build());
  }

  /** As {@link #foldAll(String)}, with certificates for the origin. */
  public static int foldAll(String origin, Security security) {
    OriginUri uri = OriginUri.parse(origin);
    security.checkFits(uri, List.of());
    Vertx vertx = Node.newVertx(1);
    Context context = vertx.getOrCreateContext();
    Loop loop = new Loop(RespServer.loopOf(context));
    Dialer dialer = security.dialer(loop, uri, TIMEOUT);
    try {
      return CompletableFuture.completedFuture(uri)
          .thenComposeAsync(same -> foldAll(loop, dialer, uri), loop.executor())
          .join();
    } catch (CompletionException failure) {
      throw new StartException(
          "cannot fold at " + uri + ": " + SaltException.reasonOf(failure), failure);
    } finally {
      dialer.close();
      vertx.close().await();
    }
  }

  private static CompletableFuture<Integer> foldAll(Loop loop, Dialer dialer, OriginUri uri) {
    Atlas atlas = new Atlas(uri);
    OriginMonitor monitor = new OriginMonitor(loop, dialer, atlas, new CommandTable(), uri, false);
    Courier courier = new Courier(loop, dialer, atlas, uri);
    return monitor
        .check()
        .thenCompose(
            checked -> {
              OriginMonitor.Problem problem = monitor.problem();
              if (problem != null) {
                throw new IllegalStateException(problem.description());
              }
              return new Protocol(courier::ask).foldAllForGood();
            });
  }
}
