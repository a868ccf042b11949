package dev.heatsink.core.copy;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Takes all of a node's copies out of use around a change that the origin does not announce, such
 * as SWAPDB. The pause is as long as a copy's life, so none from before it is left afterwards. All
 * loops share it.
 */
public final class CopyPause {
  private final AtomicLong until = new AtomicLong();

  public void begin(long now) {
    until.accumulateAndGet(now + Copy.LIFETIME_NANOS, Math::max);
  }

  public boolean covers(long now) {
    return now < until.get();
  }
}
