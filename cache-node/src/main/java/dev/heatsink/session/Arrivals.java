package dev.heatsink.session;

import java.util.Arrays;

/** When each stretch of a client's stream arrived, for as long as its requests are unanswered. */
final class Arrivals {
  /**
   * Beyond these, bytes count as having come with the ones before: latency errs on the high side.
   */
  private static final int MOST_STRETCHES = 1024;

  private long[] ends = new long[2];
  private long[] times = new long[2];
  private int count;

  /** Notes that the stream now reaches {@code end}, and is answered up to {@code answered}. */
  void add(long answered, long end, long now) {
    if (count > 0 && ends[count - 1] <= answered) { // the usual case: nothing is in flight
      count = 0;
    } else if (count > 0 && ends[count - 1] == end) {
      return;
    } else if (count == ends.length && !makeRoom(answered)) {
      ends[count - 1] = end;
      return;
    }
    ends[count] = end;
    times[count++] = now;
  }

  /** Returns when the stream reached {@code end}, which it has. */
  long timeOf(long end) {
    return times[Math.min(firstReaching(end), Math.max(0, count - 1))];
  }

  private boolean makeRoom(long answered) {
    int over = firstReaching(answered + 1);
    count -= over;
    System.arraycopy(ends, over, ends, 0, count);
    System.arraycopy(times, over, times, 0, count);
    if (2 * count > ends.length && ends.length < MOST_STRETCHES) {
      ends = Arrays.copyOf(ends, 2 * ends.length);
      times = Arrays.copyOf(times, 2 * times.length);
    }
    return count < ends.length;
  }

  private int firstReaching(long offset) {
    int found = Arrays.binarySearch(ends, 0, count, offset);
    return found >= 0 ? found : -found - 1;
  }
}
