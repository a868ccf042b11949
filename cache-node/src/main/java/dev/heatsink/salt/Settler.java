package dev.heatsink.salt;

import dev.heatsink.core.link.Failures;
import dev.heatsink.core.link.Loop;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Makes keys whole for one loop's clients. Those that wait together share the work. */
public final class Settler {
  /** A key that is to have every add acknowledged so far; if {@code folding}, and no salt. */
  public record Need(@Nullable String key, boolean folding) {
    public static final Need FOLD_ALL = new Need(null, true);
  }

  private final Loop loop;
  private final Salts salts;
  private final Protocol protocol;
  private final Map<Need, CompletableFuture<?>> running = new HashMap<>();
  private final Map<Need, CompletableFuture<?>> waiting = new HashMap<>();

  public Settler(Loop loop, Salts salts, Protocol protocol) {
    this.loop = loop;
    this.salts = salts;
    this.protocol = protocol;
  }

  /**
   * Completes once the need is met. A run that is under way may miss adds acknowledged since it
   * began, so the caller waits for the next, which all who arrive meanwhile share.
   */
  public CompletableFuture<?> meet(Need need) {
    CompletableFuture<?> next = waiting.get(need);
    if (next == null) {
      next =
          running
              .getOrDefault(need, CompletableFuture.completedFuture(true))
              .handleAsync((_, _) -> true, loop.executor())
              .thenCompose(_ -> start(need));
      waiting.put(need, next);
    }
    return next;
  }

  private CompletableFuture<?> start(Need need) {
    loop.tick();
    waiting.remove(need);
    CompletableFuture<?> run = work(need.key, need.folding);
    running.put(need, run);
    return run.whenComplete((_, _) -> running.remove(need, run));
  }

  private CompletableFuture<?> work(@Nullable String key, boolean folding) {
    if (key == null) {
      return unlessDenied(protocol.foldAll(), salts.view().size() == 0);
    }
    Listed listed = salts.view().find(key);
    if (listed != null) {
      listed.demands.increment();
    }
    return unlessDenied(folding ? protocol.fold(key) : protocol.settle(key), listed == null);
  }

  // A node cannot settle if its user may not see salts, or if its origin is a replica. Its commands
  // then go ahead, and see the key as a client that goes straight to the origin would.
  private static CompletableFuture<?> unlessDenied(CompletableFuture<?> work, boolean unlisted) {
    return work.thenApply(_ -> true)
        .exceptionallyCompose(failure ->
            (unlisted && SaltException.isDenial(failure))
                    || Failures.describe(failure).startsWith("READONLY")
                ? CompletableFuture.completedFuture(false)
                : CompletableFuture.failedFuture(failure));
  }
}
