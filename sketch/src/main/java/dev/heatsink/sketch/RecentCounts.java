package dev.heatsink.sketch;

import java.time.Duration;

/**
 * Recent count of a hashed key: two rotating count-min sketches (Cormode and Muthukrishnan, 2005).
 *
 * <p>A window ends after its duration or after width/2 additions, whichever is first, and an
 * estimate covers the current window and the one before. It is never too low. Since the two hold at
 * most width additions, a counter carries on average at most 1 from other keys, at any request
 * rate. The price is that history gets shorter under load: there a count says how many of the last
 * width/2 to width additions were this key's.
 *
 * <p>It is meant for a request path, where memory is the cost: a key's counters lie in one block of
 * 64 bytes, and each holds both windows. Both of stream-lib's sketches allocate on every addition.
 *
 * <p>Not thread-safe.
 */
public final class RecentCounts {
  private static final int BLOCK = 16;
  private static final int WINDOW_BITS = 16;
  private static final int CURRENT = (1 << WINDOW_BITS) - 1;
  private static final int MOST_WIDTH = 2 * CURRENT;
  private static final int MOST_DEPTH = 4;

  private final int width;
  private final int depth;
  private final Period window;

  /** How many counters of a block each row has. */
  private final int span;

  private final int blocks;

  /** The previous window is in the upper half of each. */
  private final int[] counters;

  private int additions;

  /** Takes about 4 × width × depth bytes. The width may be up to 131,070, and the depth up to 4. */
  public RecentCounts(int width, int depth, Duration window) {
    Arguments.positive("width", width);
    Arguments.positive("depth", depth);
    if (width > MOST_WIDTH || depth > MOST_DEPTH) {
      throw new IllegalArgumentException(
          "width must be at most " + MOST_WIDTH + ", and depth at most " + MOST_DEPTH);
    }
    this.width = width;
    this.depth = depth;
    this.window = new Period(Arguments.windowNanos(window));
    span = BLOCK / depth;
    blocks = Math.ceilDiv(width, span);
    counters = new int[blocks * BLOCK];
  }

  /**
   * Counts one and returns the estimate over the current and previous window.
   *
   * @param hash a well-mixed 64-bit hash of the key
   * @param nowNanos the time, as from {@link System#nanoTime}
   */
  public long add(long hash, long nowNanos) {
    age(nowNanos);
    if (additions >= width / 2) {
      rotate();
      window.restart();
    }
    additions++;
    return leastCounter(hash, 1);
  }

  /** The estimate over the current and previous window. */
  public long estimate(long hash, long nowNanos) {
    age(nowNanos);
    return leastCounter(hash, 0);
  }

  /** The hash's upper half picks the block, and one byte of the lower each row's place in it. */
  private int leastCounter(long hash, int added) {
    int least = Integer.MAX_VALUE;
    int rowStart = (int) (((hash >>> 32) * blocks) >>> 32) * BLOCK;
    int places = (int) hash;
    // A constant bound lets the compiler unroll the loop.
    for (int row = 0; row < MOST_DEPTH && row < depth; row++) {
      int index = rowStart + (((places & 0xff) * span) >>> 8);
      int both = counters[index] + added;
      counters[index] = both;
      least = Math.min(least, (both & CURRENT) + (both >>> WINDOW_BITS));
      rowStart += span;
      places >>>= 8;
    }
    return least;
  }

  private void age(long nowNanos) {
    for (long ended = Math.min(2, window.advance(nowNanos)); ended > 0; ended--) {
      rotate();
    }
  }

  private void rotate() {
    for (int i = 0; i < counters.length; i++) {
      counters[i] <<= WINDOW_BITS;
    }
    additions = 0;
  }
}
