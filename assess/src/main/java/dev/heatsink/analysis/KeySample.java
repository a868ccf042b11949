package dev.heatsink.analysis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeMap;

/**
 * Two fair samples: of the distinct keys, as those with the lowest hashes, and of the uses. The
 * first gives ranges with equally many keys, and the second their load.
 */
final class KeySample {
  private static final int KEYS = 4096;
  private static final int USES = 16_384;

  private final TreeMap<Long, byte[]> lowest = new TreeMap<>();
  private final List<byte[]> uses = new ArrayList<>();
  private final SplittableRandom random = new SplittableRandom(1);
  private long highest = Long.MAX_VALUE;
  private long seen;

  void add(Use use) {
    long rank = use.hash() >>> 1;
    if (rank < highest && lowest.putIfAbsent(rank, use.name()) == null && lowest.size() > KEYS) {
      highest = lowest.pollLastEntry().getKey();
    }
    if (++seen <= USES) {
      uses.add(use.name());
    } else {
      long place = random.nextLong(seen);
      if (place < USES) {
        uses.set((int) place, use.name());
      }
    }
  }

  long distinctKeys() {
    return Math.round(lowest.size() * (Long.MAX_VALUE / (double) highest));
  }

  /** Returns the sampled uses of each range, when the sorted keys are cut into equal ones. */
  double[] loadByRange(int ranges) {
    List<byte[]> sorted = lowest.values().stream().sorted(Arrays::compareUnsigned).toList();
    double[] loads = new double[ranges];
    for (byte[] key : uses) {
      int found = Collections.binarySearch(sorted, key, Arrays::compareUnsigned);
      int place = found >= 0 ? found : Math.max(0, -found - 2);
      loads[place * ranges / sorted.size()]++;
    }
    return loads;
  }
}
