package dev.heatsink.bench.load;

import java.util.Arrays;
import java.util.SplittableRandom;

/** Draws rank r of 0 to n - 1 with weight (r + 1)^-skew, so a skew of zero is uniform. */
public final class Zipf {
  private final double[] cumulativeWeights;

  public Zipf(int n, double skew) {
    cumulativeWeights = new double[n];
    Arrays.setAll(cumulativeWeights, rank -> Math.pow(rank + 1, -skew));
    Arrays.parallelPrefix(cumulativeWeights, Double::sum);
  }

  public int next(SplittableRandom random) {
    double point = random.nextDouble(cumulativeWeights[cumulativeWeights.length - 1]);
    int found = Arrays.binarySearch(cumulativeWeights, point);
    return found < 0 ? -found - 1 : found;
  }
}
