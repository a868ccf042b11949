package dev.heatsink.sketch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hashing;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntSupplier;

/** Numbered keys and seeded streams of them. */
final class Keys {
  static final long MILLIS = 1_000_000;
  static final long SECOND = 1000 * MILLIS;

  private Keys() {}

  static long hash(int id) {
    return Hashing.komihash5_0().hashIntToLong(id);
  }

  static byte[] key(int id) {
    return Integer.toString(id).getBytes(UTF_8);
  }

  static int id(HeavyHitter hitter) {
    return Integer.parseInt(new String(hitter.key(), UTF_8));
  }

  static IntSupplier uniform(int keys, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    return () -> random.nextInt(keys);
  }

  /** Key 0 is the most popular. */
  static IntSupplier zipf(int keys, double alpha, long seed) {
    double[] cumulative = new double[keys];
    Arrays.setAll(cumulative, id -> Math.pow(id + 1, -alpha));
    Arrays.parallelPrefix(cumulative, Double::sum);
    SplittableRandom random = new SplittableRandom(seed);
    return () -> {
      int found = Arrays.binarySearch(cumulative, random.nextDouble(cumulative[keys - 1]));
      return found < 0 ? -found - 1 : found;
    };
  }
}
