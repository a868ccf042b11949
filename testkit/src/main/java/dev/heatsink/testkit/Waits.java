package dev.heatsink.testkit;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import org.awaitility.core.ConditionFactory;

/** How tests wait for a condition. */
public final class Waits {
  private Waits() {}

  /** Looks at once and often, on the caller's thread, and for as long as a busy machine needs. */
  public static ConditionFactory eventually() {
    return await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(5))
        .atMost(Duration.ofSeconds(30));
  }
}
