package dev.heatsink.client;

import java.util.concurrent.CompletableFuture;

/**
 * Admits at most a limit of calls per window, over all instances. Thread-safe. A window opens with
 * its first call and ends by the origin's clock, so instances' clocks do not matter. Windows are
 * fixed: the end of one and the start of the next can together admit twice the limit.
 */
public interface RateLimiter {
  /**
   * Takes a permit if the window has one left. Once this client has seen it spent, it refuses
   * without a request until the window ends. A call that fails may have used up a permit.
   */
  boolean tryAcquire();

  /** As {@link #tryAcquire}. */
  CompletableFuture<Boolean> tryAcquireAsync();
}
