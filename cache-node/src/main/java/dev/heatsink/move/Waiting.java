package dev.heatsink.move;

import dev.heatsink.core.link.Comeback;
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

  private Waiting() {}

  /** Starts work on a loop, and returns its result. */
  static <T> T on(Loop loop, Supplier<CompletableFuture<T>> work) {
    return forResult(Futures.on(loop.executor(), work));
  }

  /** As {@link #on}, for work that may be repeated: it allows for an origin's {@link Comeback}. */
  static <T> T patientlyOn(Loop loop, Supplier<CompletableFuture<T>> work) {
    return forResult(Comeback.allow(loop.executor(), work, _ -> true));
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
