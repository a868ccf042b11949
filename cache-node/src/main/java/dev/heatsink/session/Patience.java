package dev.heatsink.session;

import java.util.concurrent.TimeUnit;

/**
 * Decides when a connection should stop saving the origin work that costs it too much time.
 *
 * <p>A write waits a round trip behind requests that might be sent again. That is worth it while
 * each wait saves several commands and the waits do not add up to much. Otherwise the requests that
 * have arrived go <em>direct</em>: they are forwarded as they are, and nothing waits for them.
 */
final class Patience {
  private static final int SAVINGS_PER_WAIT = 3;
  private static final int MOST_SAVINGS = 64;
  private static final long BACKLOG_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
  private static final int BACKLOG_ROUND_TRIPS = 8;

  private long directUntil;
  private long retriedUntil;
  private long lastWaiter = -1;
  private long backlogEnd;
  private long backlogSince;
  private int savings = MOST_SAVINGS / 2;

  boolean isDirect(long start) {
    return start < directUntil;
  }

  /** Notes a command that the origin was spared. */
  void saved() {
    savings = Math.min(MOST_SAVINGS, savings + 1);
  }

  /** Notes that the write at {@code start} waits, with everything up to {@code received}. */
  void waits(long start, long received, long now, long roundTripNanos) {
    if (start == lastWaiter) {
      return;
    }
    lastWaiter = start;
    if (start >= backlogEnd) {
      backlogEnd = received;
      backlogSince = now;
    }
    savings -= SAVINGS_PER_WAIT;
    long limit = Math.max(BACKLOG_NANOS, BACKLOG_ROUND_TRIPS * roundTripNanos);
    if (savings < 0 || now - backlogSince > limit) {
      savings = Math.max(0, savings);
      goDirectUntil(received);
    }
  }

  /** Notes that the requests from {@code start} to {@code end} are tried again: once at most. */
  void retries(long start, long end) {
    if (start < retriedUntil) {
      goDirectUntil(end);
    }
    retriedUntil = Math.max(retriedUntil, end);
  }

  void goDirectUntil(long end) {
    directUntil = Math.max(directUntil, end);
  }
}
