package dev.heatsink.limit;

import java.time.Duration;
import java.util.Arrays;

/**
 * Decides whether one loop, which owns it, is overloaded, and whose requests it then refuses.
 *
 * <p>Being busy is no overload, and neither is one long pipeline or the moment after a stall. It is
 * a standing queue: for half the delay on end, many connections are <em>behind</em>, with requests
 * that waited longer than the delay before the node could even take them. From then on a tenth of
 * the delay is too long, so that refusals come quickly, until that queue has been gone for a delay.
 *
 * <p>It hears only of connections that are behind, so a node that keeps up pays nothing.
 */
final class Overload {
  private static final int CROWD_PER_NODE = 16;
  private static final int LEAST_CROWD = 4;
  private static final int HASTE = 10;
  private static final int CELLS = 1024;

  /** Long against one connection's run of requests, which says nothing of the tenants' shares. */
  private static final int HALVED_AT = 1 << 20;

  private final long delay;
  private final int crowd;

  /** Recent requests by tenant. Tenants that share a cell count as one. */
  private final int[] counts = new int[CELLS];

  private int heaviest;
  private int behind;
  private long crowdedSince;
  private long overloadedUntil;

  /** A tenant is refused if it sends at least the heaviest's requests, halved so many times. */
  private int reach;

  private long reachedAt;

  Overload(Duration delay, int loops) {
    this.delay = delay.isZero() ? Long.MAX_VALUE : delay.toNanos();
    crowd = Math.max(LEAST_CROWD, CROWD_PER_NODE / loops);
  }

  /** Returns how long a request may wait before its connection is behind. */
  long patience(long now) {
    return isOn(now) ? shortWait() : delay;
  }

  /** Returns how long a request may wait under overload. */
  long shortWait() {
    return delay / HASTE;
  }

  boolean isPossible() {
    return delay != Long.MAX_VALUE;
  }

  boolean isOn(long now) {
    return now < overloadedUntil;
  }

  void fellBehind(long now) {
    if (++behind == crowd) {
      crowdedSince = now;
      if (!isOn(now)) {
        Arrays.fill(counts, 0);
        heaviest = 0;
        reach = 1;
        reachedAt = now + delay / 2;
      }
    }
  }

  void caughtUp() {
    behind--;
  }

  /** Counts a request of a connection that is behind, and returns whether to refuse it. */
  boolean refuses(int tenant, long waited, long now) {
    int count = count(Math.floorMod(tenant, CELLS));
    if (behind >= crowd && (isOn(now) || now - crowdedSince >= delay / 2)) {
      overloadedUntil = now + delay;
    }
    if (!isOn(now) || waited <= shortWait()) {
      return false;
    }
    boolean heavy = count >= heaviest >> reach;
    if (!heavy && waited > delay && now - reachedAt > delay) { // refusing those was not enough
      reach++;
      reachedAt = now;
    }
    return heavy;
  }

  private int count(int cell) {
    heaviest = Math.max(heaviest, ++counts[cell]);
    if (heaviest == HALVED_AT) {
      Arrays.setAll(counts, each -> counts[each] / 2);
      heaviest /= 2;
    }
    return counts[cell];
  }
}
