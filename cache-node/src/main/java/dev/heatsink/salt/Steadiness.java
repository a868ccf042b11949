package dev.heatsink.salt;

import dev.heatsink.core.link.Address;
import java.util.List;

/**
 * Keeps adds from sub-keys for a while after a failover. The new primary may lack a fold, and so
 * have an open sub-key that other nodes have forgotten, or that no record will ever settle. The
 * wait outlasts all that nodes believe from before. One loop owns it.
 *
 * <p>Behind one DNS name or virtual IP, a lost link is all that shows of a failover.
 */
final class Steadiness {
  private List<Address> primaries = List.of();
  private long linksLost;
  private long steadyFrom = Long.MIN_VALUE;

  /** Takes the present primaries and a count of lost links: has none of either gone lately? */
  boolean holds(List<Address> present, long linksLostSoFar, long now) {
    if (linksLostSoFar != linksLost) {
      steadyFrom = now + Watch.TRUST_NANOS;
      linksLost = linksLostSoFar;
    }
    if (!present.equals(primaries)) {
      steadyFrom = present.containsAll(primaries) ? steadyFrom : now + Watch.TRUST_NANOS;
      primaries = present;
    }
    return now >= steadyFrom;
  }
}
