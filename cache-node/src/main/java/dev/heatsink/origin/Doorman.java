package dev.heatsink.origin;

import dev.heatsink.core.link.Handshake;
import dev.heatsink.core.link.Link;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Asks the origin whether a new client needs a password. An old answer would not do, since Redis
 * decides that once for a connection's life. RESET has it decide anew without a new connection, and
 * clients that arrive together share one question. A loop owns it.
 */
final class Doorman {
  private static final byte[] RESET = Resp.command("RESET");
  private static final byte[] PING = Resp.command("PING");

  /** A refusal may be remembered: it only sends clients to the origin to ask for themselves. */
  private static final long REFUSAL_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Loop loop;
  private final Supplier<CompletableFuture<Handshake>> dial;
  private @Nullable Link link;
  private CompletableFuture<Boolean> asked = CompletableFuture.completedFuture(false);
  private @Nullable CompletableFuture<Boolean> next;
  private long refusedAt;

  Doorman(Loop loop, Supplier<CompletableFuture<Handshake>> dial) {
    this.loop = loop;
    this.dial = dial;
  }

  /** Gives true if the origin, at some time after this call, serves without a password. */
  CompletableFuture<Boolean> admitsAnonymous() {
    if (next != null) {
      return next;
    }
    if (asked.isDone()) {
      return ask();
    }
    next = asked.thenCompose(_ -> ask());
    return next;
  }

  private CompletableFuture<Boolean> ask() {
    next = null;
    if (loop.tick() - refusedAt < REFUSAL_NANOS) {
      return CompletableFuture.completedFuture(false);
    }
    CompletableFuture<Link> open =
        link != null && link.isOpen()
            ? CompletableFuture.completedFuture(link)
            : dial.get().thenApply(Handshake::link);
    asked = open.thenCompose(this::askOn).exceptionally(_ -> false);
    return asked;
  }

  private CompletableFuture<Boolean> askOn(Link open) {
    link = open;
    return open.ask(RESET).thenCombine(open.ask(PING), this::judge);
  }

  private boolean judge(Reply reset, Reply pong) {
    if (reset.isError() || pong.isError("NOAUTH")) {
      refusedAt = loop.now();
      return false;
    }
    return true;
  }
}
