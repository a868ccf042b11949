package dev.heatsink.heat;

import java.util.Arrays;

/** A histogram of weighted samples, since the node started. One thread owns each. */
public final class Latencies {
  /** In seconds. */
  private static final double[] BOUNDS = {
    0.00005,
    0.0001,
    0.00025,
    0.0005,
    0.001,
    0.0025,
    0.005,
    0.01,
    0.025,
    0.05,
    0.1,
    0.25,
    0.5,
    1,
    2.5,
    5,
    Double.POSITIVE_INFINITY
  };

  private final long[] counts = new long[BOUNDS.length];
  private double seconds;

  Latencies() {}

  /** Returns each bucket's upper bound, which belongs to it. */
  public static double[] bounds() {
    return BOUNDS.clone();
  }

  /** Returns the requests in each bucket. */
  public long[] counts() {
    return counts.clone();
  }

  /** Returns all latencies, added up. */
  public double seconds() {
    return seconds;
  }

  void add(double latency, int weight) {
    int bucket = 0;
    while (latency > BOUNDS[bucket]) {
      bucket++;
    }
    counts[bucket] += weight;
    seconds += latency * weight;
  }

  Latencies plus(Latencies other) {
    Latencies sum = new Latencies();
    Arrays.setAll(sum.counts, bucket -> counts[bucket] + other.counts[bucket]);
    sum.seconds = seconds + other.seconds;
    return sum;
  }

  Latencies copy() {
    return plus(new Latencies());
  }
}
