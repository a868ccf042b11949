package dev.heatsink.faults.stage;

import static org.awaitility.Awaitility.await;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.Callable;

/** Waits long enough for a busy machine. What does not happen by then fails the run. */
public final class Patiently {
  private Patiently() {}

  public static void until(String what, Callable<Boolean> condition) {
    await(what)
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(20))
        .atMost(Duration.ofSeconds(60))
        .ignoreException(UncheckedIOException.class)
        .until(condition);
  }
}
