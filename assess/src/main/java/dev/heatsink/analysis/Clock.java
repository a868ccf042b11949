package dev.heatsink.analysis;

import dev.heatsink.trace.Request;
import java.time.Duration;

/** The time in a trace: as recorded, or at an even rate. It never goes back. */
final class Clock {
  static final int ASSUMED_RATE = 10_000;

  /** A node has forgotten everything by then. Cutting pauses short keeps nanoseconds in range. */
  private static final long LONGEST_PAUSE_MICROS = Duration.ofSeconds(20).toNanos() / 1000;

  private double rate;
  private boolean assumed;
  private long ticks;
  private long firstMicros;
  private long lastMicros;
  private long nanos;
  private long outOfOrder;

  /** A rate of 0 stands for the recorded times, if the first request has one. */
  Clock(double rate) {
    this.rate = rate;
  }

  void advance(Request request) {
    long micros = request.timeMicros();
    if (ticks == 0) {
      assumed = rate == 0 && micros == Request.UNKNOWN;
      rate = assumed ? ASSUMED_RATE : rate;
      firstMicros = micros;
      lastMicros = micros;
    }
    ticks += request.isScripted() && ticks > 0 ? 0 : 1;
    if (rate > 0) {
      nanos = (long) (ticks * 1e9 / rate);
    } else if (micros >= lastMicros) {
      nanos += 1000 * Math.min(LONGEST_PAUSE_MICROS, micros - lastMicros);
      lastMicros = micros;
    } else if (lastMicros - micros > 1_000_000) {
      outOfOrder++;
    }
  }

  long nanos() {
    return nanos;
  }

  double seconds() {
    return rate > 0 ? nanos / 1e9 : (lastMicros - firstMicros) / 1e6;
  }

  boolean isAssumed() {
    return assumed;
  }

  /** Returns how many requests had no time, or one over a second before the latest. */
  long outOfOrder() {
    return outOfOrder;
  }
}
