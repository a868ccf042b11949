package dev.heatsink.limit;

import dev.heatsink.core.link.Loop;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;

/**
 * Rations the refusals for one limit on one loop, which owns it. A refusal costs the loop as much
 * as a hit, so a flood that was refused at full speed would still take all its time. Past the
 * ration, connections wait in line.
 */
final class Pacer {
  static final long STEP_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
  static final int REFUSALS_PER_STEP = 32;

  private final Loop loop;
  private final Queue<Runnable> line = new ArrayDeque<>();
  private int left = REFUSALS_PER_STEP;

  Pacer(Loop loop) {
    this.loop = loop;
  }

  /** Returns whether a request may be refused now. If not, it runs {@code retry} in its turn. */
  @SuppressWarnings("FutureReturnValueIgnored")
  boolean mayRefuse(Runnable retry) {
    if (left == 0) {
      line.add(retry);
      return false;
    }
    if (left-- == REFUSALS_PER_STEP) {
      loop.executor().schedule(this::step, STEP_NANOS, TimeUnit.NANOSECONDS);
    }
    return true;
  }

  private void step() {
    left = REFUSALS_PER_STEP;
    while (left > 0 && !line.isEmpty()) {
      line.remove().run();
    }
  }
}
