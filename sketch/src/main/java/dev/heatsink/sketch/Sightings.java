package dev.heatsink.sketch;

import static dev.heatsink.sketch.SlidingCounts.FADING;
import static dev.heatsink.sketch.SlidingCounts.SLICES;

/**
 * How many separate observations stand behind a key's count in the window.
 *
 * <p>This is the effective sample size, (Σw)² / Σw²: sixteen records of equal weight are sixteen
 * sightings, but a count that owes nearly everything to one heavy sample is little more than one.
 */
final class Sightings {
  /** A record of more requests than this is a batch of counted ones rather than one sample. */
  private static final double HEAVIEST_SAMPLE = 256;

  private final double[] amounts = new double[SLICES];
  private final double[] squares = new double[SLICES];

  /** Notes a record of this amount, which came from this many requests. */
  void add(double amount, long requests) {
    amounts[0] += amount;
    squares[0] += amount * amount / Math.max(1, requests / HEAVIEST_SAMPLE);
  }

  double count(double fade) {
    double amount = sum(amounts, fade);
    return amount == 0 ? 0 : amount * amount / sum(squares, fade);
  }

  void rotate() {
    shift(amounts);
    shift(squares);
  }

  private static double sum(double[] slices, double fade) {
    double sum = fade * slices[FADING];
    for (int age = 0; age < FADING; age++) {
      sum += slices[age];
    }
    return sum;
  }

  private static void shift(double[] slices) {
    System.arraycopy(slices, 0, slices, 1, FADING);
    slices[0] = 0;
  }
}
