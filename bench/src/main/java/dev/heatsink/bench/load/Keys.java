package dev.heatsink.bench.load;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A set of keys, the Zipf exponent of their popularity (zero is uniform) and their values' size.
 */
public record Keys(String prefix, int count, double skew, int valueBytes) {
  private static final int DRAWS_PER_KEY = 4;
  private static final int MIN_DRAWS = 1 << 16;

  public String name(int rank) {
    return prefix + ":" + rank;
  }

  List<String> names() {
    return ranks().mapToObj(this::name).toList();
  }

  String value(int rank) {
    return Exchange.value(name(rank), 0, valueBytes);
  }

  IntStream ranks() {
    return IntStream.range(0, count);
  }

  /** Returns ranks drawn by popularity, the same ones on every call. */
  int[] draws() {
    Zipf popularity = new Zipf(count, skew);
    SplittableRandom random = new SplittableRandom(1);
    return IntStream.generate(() -> popularity.next(random))
        .limit(Math.max(MIN_DRAWS, DRAWS_PER_KEY * count))
        .toArray();
  }

  /** Returns a GET of each key, by rank. */
  List<Exchange> gets() {
    return ranks().mapToObj(rank -> Exchange.get(name(rank), value(rank))).toList();
  }

  /** Returns a SET of each key to the one value that it ever has, by rank. */
  List<Exchange> sets(String... options) {
    return ranks().mapToObj(rank -> Exchange.set(name(rank), value(rank), options)).toList();
  }
}
