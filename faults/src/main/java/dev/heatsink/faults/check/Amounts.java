package dev.heatsink.faults.check;

import dev.heatsink.faults.history.Op;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The running sum of some calls' amounts, by one of their times. */
final class Amounts {
  private final long[] times;
  private final long[] sums;

  Amounts(Stream<Op> adds, ToLongFunction<Op> time) {
    List<Op> sorted = adds.sorted(Comparator.comparingLong(time)).toList();
    times = sorted.stream().mapToLong(time).toArray();
    sums = new long[times.length + 1];
    for (int i = 0; i < times.length; i++) {
      sums[i + 1] = sums[i] + sorted.get(i).call().argument();
    }
  }

  long before(long time) {
    int low = 0;
    int high = times.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (times[middle] < time) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return sums[low];
  }
}
