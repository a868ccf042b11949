package dev.heatsink.sketch;

/**
 * Cuts the caller's time into equal periods. The first starts at the first time seen, so any origin
 * will do, and a time that steps back counts as no time passed.
 */
final class Period {
  private final long lengthNanos;
  private boolean started;
  private long startNanos;
  private long elapsedNanos;

  Period(long lengthNanos) {
    this.lengthNanos = lengthNanos;
  }

  /** Moves to the given time and returns how many periods ended on the way. */
  long advance(long nowNanos) {
    if (!started) {
      started = true;
      startNanos = nowNanos;
    }
    elapsedNanos = Math.max(elapsedNanos, nowNanos - startNanos);
    if (elapsedNanos < lengthNanos) {
      return 0;
    }
    long ended = elapsedNanos / lengthNanos;
    startNanos += ended * lengthNanos;
    elapsedNanos -= ended * lengthNanos;
    return ended;
  }

  /** Ends the current period early. */
  void restart() {
    startNanos += elapsedNanos;
    elapsedNanos = 0;
  }

  /** The part of the current period that is still to come, from 1 down to 0. */
  double remaining() {
    return 1 - (double) elapsedNanos / lengthNanos;
  }
}
