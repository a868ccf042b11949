package dev.heatsink.sketch;

import com.clearspring.analytics.stream.frequency.ConservativeAddSketch;

/**
 * A count-min sketch (Cormode and Muthukrishnan, 2005) that can be emptied in constant time.
 *
 * <p>An estimate is never below the true count. With probability at least 1 - 2^-depth it is above
 * it by no more than 2/width of everything added.
 *
 * <p>stream-lib's plain sketch formats a String on every addition; its conservative one does not,
 * and is also more accurate. Neither can be cleared, and a new table for each window would be
 * megabytes of garbage a second. So {@link #clear} moves zero up to the highest counter instead: a
 * counter at or below that mark reads as empty, and the next addition lifts it over the mark.
 */
final class CountMin {
  /** Where the rising zero starts again on a new table, well before a counter can overflow. */
  private static final long HIGHEST_ZERO = 1L << 61;

  private final int width;
  private final int depth;
  private final int seed;
  private ConservativeAddSketch counters;
  private long zero;
  private long highest;
  private long total;

  CountMin(int width, int depth, int seed) {
    Arguments.positive("width", width);
    Arguments.positive("depth", depth);
    this.width = width;
    this.depth = depth;
    this.seed = seed;
    this.counters = new ConservativeAddSketch(depth, width, seed);
  }

  /** Adds to a key and returns its new estimate. */
  long add(long hash, long amount) {
    long before = counters.estimateCount(hash);
    long after = Math.max(before, zero) + amount;
    counters.add(hash, after - before);
    highest = Math.max(highest, after);
    total += amount;
    return after - zero;
  }

  long estimate(long hash) {
    return total == 0 ? 0 : Math.max(0, counters.estimateCount(hash) - zero);
  }

  /** The exact sum of all additions since the last {@link #clear}. */
  long total() {
    return total;
  }

  void clear() {
    if (highest > HIGHEST_ZERO) {
      counters = new ConservativeAddSketch(depth, width, seed);
      highest = 0;
    }
    zero = highest;
    total = 0;
  }
}
