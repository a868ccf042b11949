package dev.heatsink.heat;

import java.util.SplittableRandom;

/**
 * Picks the requests that one loop samples: all while it is quiet, and about as many under any
 * load. A burst lengthens the stride at once, or it would be sampled whole until the period ends.
 */
final class Stride {
  private static final int SAMPLES_PER_PERIOD = 500;
  private static final int SAMPLES_PER_DOUBLING = 64;
  private static final int LONGEST = 256;

  private final SplittableRandom random = new SplittableRandom();
  private int length = 1;
  private int untilSample;
  private long untilDoubling = 2 * SAMPLES_PER_PERIOD;

  /** Returns how many requests the next one stands for: mostly 0. */
  int next() {
    if (--untilSample > 0) {
      return 0;
    }
    int weight = length;
    if (untilDoubling <= 0) {
      untilDoubling = SAMPLES_PER_DOUBLING;
      length = Math.min(LONGEST, 2 * length);
    }
    drawGap();
    return weight;
  }

  /** Notes that a key has been recorded, which is what a sample costs. */
  void spend() {
    untilDoubling--;
  }

  /** Begins a period, given how many keys the requests of the last one named. */
  void fitTo(long keys) {
    length = Math.clamp(keys / SAMPLES_PER_PERIOD, 1, LONGEST);
    untilDoubling = 2 * SAMPLES_PER_PERIOD;
    if (untilSample >= 2 * length) {
      drawGap();
    }
  }

  private void drawGap() {
    untilSample = 1 + random.nextInt(2 * length - 1);
  }
}
