package dev.heatsink.sketch;

import java.time.Duration;

/**
 * Recent count of a hashed key: two rotating count-min sketches.
 *
 * <p>A window ends after its duration or after width/2 additions, whichever is first, and an
 * estimate covers the current window and the one before. It is never too low. Since a window holds
 * so few additions, each adds at most 1 to it with probability 1 - 4^-depth, at any request rate.
 * The price is that history gets shorter under load: there a count says what share of the last
 * width/2 to width additions a key had.
 *
 * <p>Not thread-safe.
 */
public final class RecentCounts {
  private static final int SEED = 1;

  private final Period window;
  private final int additionsPerWindow;
  private CountMin current;
  private CountMin previous;

  /** Takes 16 × width × depth bytes. */
  public RecentCounts(int width, int depth, Duration window) {
    this.window = new Period(Arguments.windowNanos(window));
    this.additionsPerWindow = Math.max(1, width / 2);
    this.current = new CountMin(width, depth, SEED);
    this.previous = new CountMin(width, depth, SEED + 1);
  }

  /**
   * Counts one and returns the estimate over the current and previous window.
   *
   * @param hash a well-mixed 64-bit hash of the key
   * @param nowNanos the time, as from {@link System#nanoTime}
   */
  public long add(long hash, long nowNanos) {
    age(nowNanos);
    if (current.total() >= additionsPerWindow) {
      rotate();
      window.restart();
    }
    return previous.estimate(hash) + current.add(hash, 1);
  }

  /** The estimate over the current and previous window. */
  public long estimate(long hash, long nowNanos) {
    age(nowNanos);
    return previous.estimate(hash) + current.estimate(hash);
  }

  private void age(long nowNanos) {
    for (long ended = Math.min(2, window.advance(nowNanos)); ended > 0; ended--) {
      rotate();
    }
  }

  private void rotate() {
    CountMin oldest = previous;
    oldest.clear();
    previous = current;
    current = oldest;
  }
}
