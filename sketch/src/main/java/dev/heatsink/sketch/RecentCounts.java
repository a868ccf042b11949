package dev.heatsink.sketch;

import java.time.Duration;
import java.util.Arrays;

/**
 * Recent count of a hashed key: two rotating count-min sketches (Cormode and Muthukrishnan, 2005).
 *
 * <p>A window ends after its duration or after width/2 additions, whichever is first, and an
 * estimate covers the current window and the one before. It is never too low. Since the two hold at
 * most width additions, a counter carries on average at most 1 from other keys, at any request
 * rate. The price is that history gets shorter under load: there a count says how many of the last
 * width/2 to width additions were this key's.
 *
 * <p>The tables are plain arrays because this class is meant for a request path, and both of
 * stream-lib's sketches allocate on every addition.
 *
 * <p>Not thread-safe.
 */
public final class RecentCounts {
  private final int width;
  private final int depth;
  private final Period window;
  private int[] current;
  private int[] previous;
  private int additions;

  /** Takes 8 × width × depth bytes. */
  public RecentCounts(int width, int depth, Duration window) {
    Arguments.positive("width", width);
    Arguments.positive("depth", depth);
    this.width = width;
    this.depth = depth;
    this.window = new Period(Arguments.windowNanos(window));
    this.current = new int[Math.multiplyExact(width, depth)];
    this.previous = new int[current.length];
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
    for (int row = 0; row < depth; row++) {
      current[counter(hash, row)]++;
    }
    return leastCounter(hash);
  }

  /** The estimate over the current and previous window. */
  public long estimate(long hash, long nowNanos) {
    age(nowNanos);
    return leastCounter(hash);
  }

  private int leastCounter(long hash) {
    int least = Integer.MAX_VALUE;
    for (int row = 0; row < depth; row++) {
      int counter = counter(hash, row);
      least = Math.min(least, current[counter] + previous[counter]);
    }
    return least;
  }

  /** Derives each row's hash from the two halves of one, and scales it without a division. */
  private int counter(long hash, int row) {
    long rowHash = Integer.toUnsignedLong((int) hash + row * (int) (hash >>> 32));
    return row * width + (int) ((rowHash * width) >>> 32);
  }

  private void age(long nowNanos) {
    for (long ended = Math.min(2, window.advance(nowNanos)); ended > 0; ended--) {
      rotate();
    }
  }

  private void rotate() {
    int[] oldest = previous;
    Arrays.fill(oldest, 0);
    previous = current;
    current = oldest;
    additions = 0;
  }
}
