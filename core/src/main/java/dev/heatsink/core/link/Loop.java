package dev.heatsink.core.link;

import io.netty.channel.EventLoop;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** An event loop with its clock and counters. Only the loop's thread may use it. */
public final class Loop {
  /** Makes all times large and positive, so that 0 can mean "long ago". */
  private static final long EPOCH = System.nanoTime() - TimeUnit.DAYS.toNanos(365);

  private final EventLoop executor;
  private final LongSupplier clock;
  private final Counters counters = new Counters();
  private long now;

  public Loop(EventLoop executor) {
    this(executor, () -> System.nanoTime() - EPOCH);
  }

  /** Makes a loop whose clock gives large, positive, monotonic nanoseconds. */
  public Loop(EventLoop executor, LongSupplier clock) {
    this.executor = executor;
    this.clock = clock;
    this.now = clock.getAsLong();
  }

  /** Reads the clock. Whoever receives bytes calls this before looking at them. */
  public long tick() {
    now = clock.getAsLong();
    return now;
  }

  /** Reads the clock, and leaves {@link #now} as it is. */
  public long peek() {
    return clock.getAsLong();
  }

  /** Returns a time after the arrival of all input so far, and before any output to come. */
  public long now() {
    return now;
  }

  public EventLoop executor() {
    return executor;
  }

  public Counters counters() {
    return counters;
  }
}
