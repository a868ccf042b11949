package dev.heatsink.client;

import java.time.Duration;

/** Checks what users pass in. */
final class Arguments {
  /** A century, which still fits a long in nanoseconds. */
  private static final Duration LONGEST = Duration.ofDays(36_500);

  private Arguments() {}

  static long millis(Duration duration, String name) {
    if (duration.compareTo(Duration.ofMillis(1)) < 0 || duration.compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException(name + " must be from 1 ms to 100 years, not " + duration);
    }
    return duration.toMillis();
  }

  static long millisOrZero(Duration duration, String name) {
    return duration.isZero() ? 0 : millis(duration, name);
  }
}
