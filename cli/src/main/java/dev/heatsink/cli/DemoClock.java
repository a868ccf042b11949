package dev.heatsink.cli;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * All of the demo's waiting. Ctrl-C or SIGTERM ends a wait with a {@link CancellationException},
 * and the JVM then stays until the clock is closed, so that the demo can clean up on its way out.
 */
final class DemoClock implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(200);
  private static final Duration PATIENCE = Duration.ofSeconds(40);

  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
  private final CompletableFuture<Boolean> stopping = new CompletableFuture<>();

  DemoClock() {
    Runtime.getRuntime().addShutdownHook(new Thread(this::stop, "heatsink-demo-stop"));
  }

  void pause(Duration duration) {
    if (stopping
        .copy()
        .completeOnTimeout(false, duration.toMillis(), TimeUnit.MILLISECONDS)
        .join()) {
      throw new CancellationException();
    }
  }

  /** Waits for an event, and returns how many seconds that took, rounded up to a tenth. */
  double await(String event, BooleanSupplier happened) {
    long start = System.nanoTime();
    while (!happened.getAsBoolean()) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new DemoFailure("it waited %d s for %s".formatted(PATIENCE.toSeconds(), event));
      }
      pause(POLL);
    }
    return Math.ceil((System.nanoTime() - start) / 1e8) / 10;
  }

  @Override
  public void close() {
    closed.complete(true);
  }

  private void stop() {
    stopping.complete(true);
    closed.completeOnTimeout(false, PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
  }
}
