package dev.heatsink.move;

import dev.heatsink.core.link.Dialer;
import dev.heatsink.core.link.Failures;
import dev.heatsink.core.link.Futures;
import dev.heatsink.core.link.Loop;
import dev.heatsink.rules.RuleException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** How the mover's thread waits. Every failure becomes a {@link RuleException}. */
final class Waiting {
  private static final long LONGEST_SECONDS = 60;
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private Waiting() {}

  /** Starts work on a loop, and returns its result. */
  static <T> T on(Loop loop, Supplier<CompletableFuture<T>> work) {
    return forResult(Futures.on(loop.executor(), work));
  }

  /**
   * As {@link #on}, for work that may be repeated. An origin that has just come back is still taken
   * for unreachable, so only a failure that outlasts the dialer's pause counts.
   */
  static <T> T patientlyOn(Loop loop, Supplier<CompletableFuture<T>> work) {
    long deadline = System.nanoTime() + Dialer.LONGEST_PAUSE.toNanos();
    while (true) {
      boolean last = System.nanoTime() - deadline >= 0;
      CompletableFuture<T> attempt = Futures.on(loop.executor(), work);
      if (last || forResult(attempt.handle((result, failure) -> failure == null))) {
        return forResult(attempt);
      }
      forNanos(RETRY_NANOS);
    }
  }

  private static <T> T forResult(CompletableFuture<T> work) {
    try {
      return work.get(LONGEST_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException failure) {
      throw new RuleException(Failures.describe(failure));
    } catch (TimeoutException silence) {
      throw new RuleException("an origin has not answered for " + LONGEST_SECONDS + " s");
    } catch (InterruptedException stopped) {
      throw stopped();
    }
  }

  static void forNanos(long nanos) {
    try {
      TimeUnit.NANOSECONDS.sleep(nanos);
    } catch (InterruptedException stopped) {
      throw stopped();
    }
  }

  private static RuleException stopped() {
    return new RuleException("it was stopped");
  }
}
