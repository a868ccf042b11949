package dev.heatsink.bench.load;

import java.time.Duration;

/** A rate of requests, and the least time between the turns in which those that are due go out. */
public record Pace(int perSecond, Duration turn) {
  /** As clients send them that multiplex many threads. */
  public static Pace inBatches(int perSecond) {
    return new Pace(perSecond, Duration.ofMillis(2));
  }

  /** Each about when it is due, as clients send them that block a thread for each. */
  public static Pace singly(int perSecond) {
    return new Pace(perSecond, Duration.ofNanos(50_000));
  }
}
