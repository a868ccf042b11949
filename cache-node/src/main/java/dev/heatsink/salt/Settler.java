package dev.heatsink.salt;

import dev.heatsink.core.link.Loop;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Makes keys whole for one loop's clients. Those that wait together share the work. */
public final class Settler {
  /** One kind of work on one key; the empty key with {@code all} stands for every key. */
  private record Job(String key, boolean folding, boolean all) {}

  private final Loop loop;
  private final Salts salts;
  private final Protocol protocol;
  private final Map<Job, CompletableFuture<?>> running = new HashMap<>();
  private final Map<Job, CompletableFuture<?>> waiting = new HashMap<>();

  public Settler(Loop loop, Salts salts, Protocol protocol) {
    this.loop = loop;
    this.salts = salts;
    this.protocol = protocol;
  }

  /** Completes once the key has every add acknowledged before this call; if folding, and no salt. */
  public CompletableFuture<?> prepare(String key, boolean folding) {
    return share(
        new Job(key, folding, false),
        () -> {
          Listed listed = salts.view().find(key);
          if (listed != null) {
            listed.demands.increment();
          }
          return unlessDenied(folding ? protocol.fold(key) : protocol.settle(key), listed == null);
        });
  }

  public CompletableFuture<?> foldAll() {
    return share(new Job("", true, true), () -> unlessDenied(protocol.foldAll(), salts.view().size() == 0));
  }

  /** Work that is under way began too early, so callers share the run after it. */
  private CompletableFuture<?> share(Job job, Supplier<CompletableFuture<?>> work) {
    CompletableFuture<?> next = waiting.get(job);
    if (next == null) {
      next =
          running
              .getOrDefault(job, CompletableFuture.completedFuture(true))
              .handleAsync((done, failure) -> true, loop.executor())
              .thenCompose(turn -> start(job, work));
      waiting.put(job, next);
    }
    return next;
  }

  private CompletableFuture<?> start(Job job, Supplier<CompletableFuture<?>> work) {
    loop.tick();
    waiting.remove(job);
    CompletableFuture<?> run = work.get();
    running.put(job, run);
    return run.whenComplete((done, failure) -> running.remove(job, run));
  }

  // A node whose user may not see salts is, for them, a client that goes straight to the origin.
  private static CompletableFuture<?> unlessDenied(CompletableFuture<?> work, boolean unlisted) {
    return work.thenApply(done -> true)
        .exceptionallyCompose(
            failure ->
                unlisted && SaltException.isDenial(failure)
                    ? CompletableFuture.completedFuture(false)
                    : CompletableFuture.failedFuture(failure));
  }
}
