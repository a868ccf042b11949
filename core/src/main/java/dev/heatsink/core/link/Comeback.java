package dev.heatsink.core.link;

import static java.util.concurrent.CompletableFuture.delayedExecutor;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Gives work the time to notice that a server is back. A {@link Dialer} takes it for unreachable
 * until its pause is over, so only a failure that outlasts the pause counts.
 */
public final class Comeback {
  private static final long RETRY_MILLIS = 20;

  private Comeback() {}

  /** Starts work on its loop, from any thread, and repeats it after each harmless failure. */
  public static <T> CompletableFuture<T> allow(
      Executor loop, Supplier<CompletableFuture<T>> work, Predicate<Throwable> harmless) {
    long deadline = System.nanoTime() + Dialer.LONGEST_PAUSE.toNanos();
    return new Tries<>(loop, work, harmless, deadline).next(loop);
  }

  private record Tries<T>(
      Executor loop,
      Supplier<CompletableFuture<T>> work,
      Predicate<Throwable> harmless,
      long deadline) {

    CompletableFuture<T> next(Executor when) {
      boolean last = System.nanoTime() - deadline >= 0;
      return Futures.on(when, work)
          .exceptionallyCompose(failure ->
              last || !harmless.test(failure)
                  ? failedFuture(failure)
                  : next(delayedExecutor(RETRY_MILLIS, MILLISECONDS, loop)));
    }
  }
}
