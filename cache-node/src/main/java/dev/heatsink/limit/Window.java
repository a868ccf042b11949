package dev.heatsink.limit;

/**
 * How many requests one connection may have in flight, so that a queue stands in the node and not
 * at the origin. What has been sent can no longer be refused, holds up the refusals behind it, and
 * delays every other tenant of its link.
 *
 * <p>One request at a time is timed. While it is prompt, the window grows to twice what is used;
 * once it is late, the window starts again from its least. The connection's loop owns it.
 */
final class Window {
  /** Enough to keep an origin at work. */
  static final int LEAST = 8;

  private static final long NONE = Long.MAX_VALUE;

  private final long promptNanos;
  private int size = 2 * LEAST;
  private long timed = NONE;
  private long timedAt;
  private int sentSince;

  Window(long promptNanos) {
    this.promptNanos = promptNanos;
  }

  int size(long now) {
    return timed != NONE && now - timedAt > promptNanos ? LEAST : size;
  }

  /** Notes a request that should not take long. */
  void sent(long start, long now) {
    if (timed == NONE) {
      timed = start;
      timedAt = now;
      sentSince = 0;
    }
    sentSince++;
  }

  void answered(long start, long now) {
    if (start >= timed) {
      size = now - timedAt > promptNanos ? LEAST : Math.max(size, 2 * sentSince);
      timed = NONE;
    }
  }
}
