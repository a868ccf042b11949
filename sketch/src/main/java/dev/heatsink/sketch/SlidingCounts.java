package dev.heatsink.sketch;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;

/**
 * One measure's counts over a sliding window, kept as slices of time, newest first.
 *
 * <p>The newest slice is still filling, so one more than the window needs is kept. That oldest one
 * fades: it counts by the part of it that is still inside the window, which is the {@code fade}
 * that the methods take.
 */
final class SlidingCounts {
  static final int SLICES_PER_WINDOW = 4;
  static final int SLICES = SLICES_PER_WINDOW + 1;
  static final int FADING = SLICES - 1;

  /** 512 bytes a slice, for a standard error under 4%. */
  private static final int DISTINCT_PRECISION = 9;

  private record Slice(CountMin counts, UltraLogLog keys) {}

  private final Slice[] slices = new Slice[SLICES];
  private final int width;

  SlidingCounts(int width, int depth, int seed) {
    this.width = width;
    for (int age = 0; age < SLICES; age++) {
      slices[age] =
          new Slice(new CountMin(width, depth, seed), UltraLogLog.create(DISTINCT_PRECISION));
    }
  }

  void add(long hash, long amount) {
    slices[0].keys().add(hash);
    slices[0].counts().add(hash, amount);
  }

  double count(long hash, double fade) {
    long sum = 0;
    for (int age = 0; age < FADING; age++) {
      sum += slices[age].counts().estimate(hash);
    }
    return sum + fade * slices[FADING].counts().estimate(hash);
  }

  Traffic traffic(double fade) {
    double total = 0;
    UltraLogLog keys = UltraLogLog.create(DISTINCT_PRECISION);
    for (int age = 0; age < SLICES; age++) {
      total += (age == FADING ? fade : 1) * slices[age].counts().total();
      keys.add(slices[age].keys());
    }
    return new Traffic(total, keys.getDistinctCountEstimate(), width);
  }

  void rotate() {
    Slice oldest = slices[FADING];
    oldest.counts().clear();
    oldest.keys().reset();
    System.arraycopy(slices, 0, slices, 1, FADING);
    slices[0] = oldest;
  }
}
