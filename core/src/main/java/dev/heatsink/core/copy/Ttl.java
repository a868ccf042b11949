package dev.heatsink.core.copy;

import java.util.concurrent.TimeUnit;

/** The origin announces expiry very late, so copies expire by the node's own clock. */
final class Ttl {
  /** What PTTL says of a key that is not there, and HPTTL of such a field. */
  static final long ABSENT = -2;

  private Ttl() {}

  /** Returns a time before which nothing expires that had this PTTL after {@code sentAt}. */
  static long deadline(long sentAt, long millis) {
    if (millis < 0) {
      return Long.MAX_VALUE;
    }
    long withoutRounding = TimeUnit.MILLISECONDS.toNanos(millis - 1);
    return sentAt + Math.min(withoutRounding, Long.MAX_VALUE - sentAt);
  }
}
