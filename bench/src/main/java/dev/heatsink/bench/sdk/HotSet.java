package dev.heatsink.bench.sdk;

import dev.heatsink.bench.load.Zipf;
import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One thread's endless, repeatable sequence of reads: Zipf 1.2 over 1,000 keys of 100 bytes. */
final class HotSet {
  static final String PREFIX = "product:";
  private static final int SIZE = 1000;
  private static final double SKEW = 1.2;
  private static final int DRAWS = 1 << 16;

  /** A key as the SDK's cache names it, and as Redis does; both are built beforehand. */
  record Entry(String id, String key, String value) {
    void check(@Nullable String found) {
      if (!value.equals(found)) {
        throw new IllegalStateException(key + " was read as " + found);
      }
    }
  }

  private static final Entry[] ENTRIES =
      IntStream.range(0, SIZE)
          .mapToObj(i -> new Entry(Integer.toString(i), PREFIX + i, "%0100d".formatted(i)))
          .toArray(Entry[]::new);

  private final Entry[] draws = new Entry[DRAWS];
  private int position;

  HotSet(long seed) {
    Zipf zipf = new Zipf(SIZE, SKEW);
    SplittableRandom random = new SplittableRandom(seed);
    for (int i = 0; i < DRAWS; i++) {
      draws[i] = ENTRIES[zipf.next(random)];
    }
  }

  Entry next() {
    return draws[position++ & (DRAWS - 1)];
  }

  static Map<String, String> valuesByKey() {
    return Arrays.stream(ENTRIES).collect(Collectors.toMap(Entry::key, Entry::value));
  }

  /** Reads every entry, and throws unless it has its value. */
  static void checkAll(Function<Entry, @Nullable String> read) {
    for (Entry entry : ENTRIES) {
      entry.check(read.apply(entry));
    }
  }
}
