package dev.heatsink.limit;

import dev.heatsink.core.copy.Prefixes;
import dev.heatsink.core.link.Loop;
import java.util.Map;

/** What a node's tenants have left of their limits. All loops share it. */
public final class Allowances {
  final Prefixes<Allowance> rateByPrefix;
  final Prefixes<Allowance> seatsByPrefix;
  final Map<String, Allowance> rateByUser;
  final Map<String, Allowance> seatsByUser;
  final boolean any;

  private final Limits limits;

  public Allowances(Limits limits) {
    this.limits = limits;
    rateByPrefix = Tenant.byPrefix(limits.rates(), Allowance.Rate::new);
    rateByUser = Tenant.byUser(limits.rates(), Allowance.Rate::new);
    seatsByPrefix = Tenant.byPrefix(limits.inFlight(), Allowance.Seats::new);
    seatsByUser = Tenant.byUser(limits.inFlight(), Allowance.Seats::new);
    any = !limits.rates().isEmpty() || !limits.inFlight().isEmpty();
  }

  /** Returns the limiter for one of so many loops. */
  public Limiter on(Loop loop, int loops) {
    return new Limiter(loop, this, new Overload(limits.overloadDelay(), loops));
  }
}
