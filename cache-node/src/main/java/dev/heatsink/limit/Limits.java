package dev.heatsink.limit;

import static dev.heatsink.core.link.Checks.require;

import dev.heatsink.core.copy.Quota;
import dev.heatsink.core.copy.Quotas;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * The limits of one node. Each {@code with} method throws {@link IllegalArgumentException} for a
 * value that cannot work.
 *
 * @param overloadDelay how long requests may wait in the node before that is overload; 0 for never
 */
public record Limits(
    Map<Tenant, Long> rates,
    Map<Tenant, Long> inFlight,
    Map<Tenant, Long> copyBytes,
    Duration overloadDelay) {
  /** Nothing is ever refused: the node cannot tell an overload from clients that load in bulk. */
  public static final Limits DEFAULT = new Limits(Map.of(), Map.of(), Map.of(), Duration.ZERO);

  private static final long MOST_REQUESTS = 10_000_000;
  private static final int MOST_TENANTS = 256;

  public Limits withRate(Tenant tenant, long perSecond) {
    return new Limits(plus(rates, tenant, requests(perSecond)), inFlight, copyBytes, overloadDelay);
  }

  public Limits withInFlight(Tenant tenant, long most) {
    return new Limits(rates, plus(inFlight, tenant, requests(most)), copyBytes, overloadDelay);
  }

  public Limits withCopyMemory(Tenant tenant, long bytes) {
    require(bytes >= 0, "a size cannot be negative");
    return new Limits(rates, inFlight, plus(copyBytes, tenant, bytes), overloadDelay);
  }

  public Limits withOverloadDelay(Duration delay) {
    require(
        delay.isZero() || (delay.toMillis() >= 10 && delay.toSeconds() <= 3600),
        "the delay must be from 10 ms to one hour, or 0 for none");
    return new Limits(rates, inFlight, copyBytes, delay);
  }

  /** Returns the memory for copies on one of so many loops. */
  public Quotas quotasForOneOf(int loops) {
    BiFunction<Tenant, Long, Quota> share = (_, bytes) -> new Quota(bytes / loops);
    return new Quotas(Tenant.byPrefix(copyBytes, share), Tenant.byUser(copyBytes, share));
  }

  private static long requests(long count) {
    require(count >= 1 && count <= MOST_REQUESTS, "a limit must be from 1 to " + MOST_REQUESTS);
    return count;
  }

  private static Map<Tenant, Long> plus(Map<Tenant, Long> limits, Tenant tenant, long limit) {
    Map<Tenant, Long> more = new HashMap<>(limits);
    more.put(tenant, limit);
    require(
        more.size() <= MOST_TENANTS, "at most " + MOST_TENANTS + " tenants can have this limit");
    return Map.copyOf(more);
  }
}
