package dev.heatsink.limit;

import dev.heatsink.core.resp.Reply;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** What is left of one limit of one tenant. All loops share it, so the limit is the node's. */
abstract class Allowance {
  final String reason;
  final Reply refusal;

  private Allowance(Tenant tenant, String limit) {
    reason = "%s is over its limit of %s on this node".formatted(tenant, limit);
    refusal = refusalFor(reason);
  }

  static Reply refusalFor(String reason) {
    return Reply.error("ERR Heatsink: " + reason + "; nothing was run");
  }

  /** Takes one request's part, or returns false. */
  abstract boolean take(long now);

  abstract void giveBack();

  /** A token bucket that holds one second's worth, kept as the time up to which it is spent. */
  static final class Rate extends Allowance {
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    private final long nanosEach;
    private final AtomicLong spentUntil = new AtomicLong();

    Rate(Tenant tenant, long perSecond) {
      super(tenant, perSecond + " requests a second");
      nanosEach = SECOND / perSecond;
    }

    // Tokens come in steps, so that a flood gets them in batches and not one for each round trip.
    @Override
    boolean take(long now) {
      long step = now - now % Pacer.STEP_NANOS;
      while (true) {
        long spent = spentUntil.get();
        long next = Math.max(spent, step - SECOND) + nanosEach;
        if (next > step) {
          return false;
        }
        if (spentUntil.compareAndSet(spent, next)) {
          return true;
        }
      }
    }

    @Override
    void giveBack() {
      spentUntil.addAndGet(-nanosEach);
    }
  }

  /** Requests in flight, each of which gives its part back when it is answered. */
  static final class Seats extends Allowance {
    private final AtomicLong free;

    Seats(Tenant tenant, long most) {
      super(tenant, most + " requests in flight");
      free = new AtomicLong(most);
    }

    @Override
    boolean take(long now) {
      return free.getAndUpdate(left -> Math.max(0, left - 1)) > 0;
    }

    @Override
    void giveBack() {
      free.incrementAndGet();
    }
  }
}
