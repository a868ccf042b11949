package dev.heatsink.sketch;

/**
 * Decides whether a key is hot by one measure: it must be big, stand out, and not be there by luck.
 *
 * @param floor the least count in a window
 * @param minSightings the fewest {@link Sightings} of the key in a window
 */
record HotRule(double floor, double minSightings) {
  /**
   * One sample of weight 256 clears the floor and may be all the traffic so far, so the count alone
   * proves nothing. At the least favourable rate, one of 100 equally busy keys reaches this many
   * samples and a 5% share in about one window of 40,000.
   */
  static final int SIGHTINGS = 16;

  private static final double DOMINANT_SHARE = 0.05;
  private static final double NOTABLE_SHARE = 0.001;
  private static final double TIMES_THE_MEAN = 10;

  boolean isProven(double sightings) {
    return Math.rint(sightings) >= minSightings;
  }

  boolean standsOut(double estimate, Traffic traffic) {
    double count = traffic.withoutNoise(estimate);
    // Rounded, so that a fraction of noise does not cost the request that reaches the floor.
    return Math.rint(count) >= floor && count >= outstandingShare(traffic) * traffic.total();
  }

  /** The least that is hot out of {@code total}, for a count with neither noise nor luck in it. */
  double leastExactCount(double total, Traffic traffic) {
    return Math.max(floor, outstandingShare(traffic) * total);
  }

  private static double outstandingShare(Traffic traffic) {
    double notable = Math.max(NOTABLE_SHARE, TIMES_THE_MEAN * traffic.meanShare());
    return Math.min(DOMINANT_SHARE, notable);
  }
}
