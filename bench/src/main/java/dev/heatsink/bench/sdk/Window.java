package dev.heatsink.bench.sdk;

import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps a number of calls in flight from the calling thread: a new one for each that completes. */
final class Window {
  private static final long PATIENCE_SECONDS = 30;

  private final int size;
  private final Supplier<? extends CompletionStage<?>> call;
  private final Semaphore free;
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private final BiConsumer<@Nullable Object, @Nullable Throwable> onCompletion = this::complete;
  private long acknowledged;

  Window(int size, Supplier<? extends CompletionStage<?>> call) {
    this.size = size;
    this.call = call;
    free = new Semaphore(size);
  }

  /** Calls for this long, awaits the last replies, and returns millions of calls a second. */
  double run(Duration duration) {
    return run(Long.MAX_VALUE, duration.toNanos());
  }

  /** Makes so many calls, and awaits the last replies. */
  void run(int calls) {
    run(calls, Long.MAX_VALUE);
  }

  private double run(long mostCalls, long mostNanos) {
    long start = System.nanoTime();
    long calls = 0;
    do {
      take(1);
      int room = 1 + free.drainPermits();
      int burst = (int) Math.min(room, mostCalls - calls);
      free.release(room - burst);
      for (int i = 0; i < burst; i++) {
        call.get().whenComplete(onCompletion);
      }
      calls += burst;
    } while (calls < mostCalls && System.nanoTime() - start < mostNanos && failure.get() == null);
    take(size);
    long nanos = System.nanoTime() - start;
    free.release(size);
    Throwable cause = failure.get();
    if (cause != null) {
      throw new IllegalStateException("a call failed: " + cause, cause);
    }
    acknowledged += calls;
    return 1e3 * calls / nanos;
  }

  /** Returns the calls of all runs so far. */
  long acknowledged() {
    return acknowledged;
  }

  /** Throws unless a counter holds one for each of the calls. */
  void checkTotal(String counter, long total) {
    if (total != acknowledged) {
      throw new IllegalStateException(
          counter + " is " + total + " after " + acknowledged + " acknowledged adds");
    }
  }

  private void complete(@Nullable Object unused, @Nullable Throwable cause) {
    if (cause != null) {
      failure.compareAndSet(null, cause);
    }
    free.release();
  }

  private void take(int permits) {
    try {
      if (!free.tryAcquire(permits, PATIENCE_SECONDS, TimeUnit.SECONDS)) {
        throw new IllegalStateException("a call got no reply");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted", e);
    }
  }
}
