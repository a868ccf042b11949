package dev.heatsink.sketch;

import java.time.Duration;

/** Checks of what callers pass in. */
final class Arguments {
  private static final Duration SHORTEST_WINDOW = Duration.ofMillis(1);
  private static final Duration LONGEST_WINDOW = Duration.ofDays(365);

  private Arguments() {}

  static void positive(String name, int value) {
    if (value <= 0) {
      throw new IllegalArgumentException(name + " must be positive, but is " + value);
    }
  }

  static void positive(String name, double value) {
    if (Double.isNaN(value) || value <= 0) {
      throw new IllegalArgumentException(name + " must be positive, but is " + value);
    }
  }

  static void notNegative(String name, long value) {
    if (value < 0) {
      throw new IllegalArgumentException(name + " must not be negative, but is " + value);
    }
  }

  static long windowNanos(Duration window) {
    if (window.compareTo(SHORTEST_WINDOW) < 0 || window.compareTo(LONGEST_WINDOW) > 0) {
      throw new IllegalArgumentException("window must be from 1 ms to 365 days, but is " + window);
    }
    return window.toNanos();
  }
}
