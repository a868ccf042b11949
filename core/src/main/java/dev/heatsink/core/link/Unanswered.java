package dev.heatsink.core.link;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a link remembers of each position until it is answered: a ring indexed by position. */
final class Unanswered {
  private @Nullable Receiver[] receivers = new Receiver[8];
  private long[] times = new long[8];
  private int[] repliesOwed = new int[8];

  /** Remembers {@code position}, keeping all those after {@code answered}. */
  void add(long answered, long position, Receiver receiver, long time) {
    if (position - answered > receivers.length) {
      grow(answered, position);
    }
    int index = index(position);
    receivers[index] = receiver;
    times[index] = time;
    repliesOwed[index] = 1;
  }

  void expectReplies(long position, int count) {
    repliesOwed[index(position)] = count;
  }

  Receiver receiver(long position) {
    return Objects.requireNonNull(receivers[index(position)]);
  }

  long time(long position) {
    return times[index(position)];
  }

  /** Counts one reply, and returns whether it was the position's last. */
  boolean countReply(long position) {
    int index = index(position);
    if (--repliesOwed[index] > 0) {
      return false;
    }
    receivers[index] = null;
    return true;
  }

  private int index(long position) {
    return (int) position & (receivers.length - 1);
  }

  private void grow(long answered, long position) {
    @Nullable Receiver[] oldReceivers = receivers;
    long[] oldTimes = times;
    int[] oldRepliesOwed = repliesOwed;
    receivers = new Receiver[2 * oldTimes.length];
    times = new long[receivers.length];
    repliesOwed = new int[receivers.length];
    for (long kept = answered + 1; kept < position; kept++) {
      int old = (int) kept & (oldTimes.length - 1);
      receivers[index(kept)] = oldReceivers[old];
      times[index(kept)] = oldTimes[old];
      repliesOwed[index(kept)] = oldRepliesOwed[old];
    }
  }
}
