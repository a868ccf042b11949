package dev.heatsink.tier;

import dev.heatsink.tier.placement.LoadReport;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A tier as one node sees it.
 *
 * @param version 0 if the node has never seen the directory, and so stands alone
 * @param problem why the directory cannot be used, in which case the rest may be out of date
 * @param spread the slots that several nodes serve, each with their ids
 */
public record RingStatus(
    String tier,
    long version,
    String self,
    String leader,
    @Nullable String problem,
    List<Row> nodes,
    Map<Integer, List<String>> spread) {

  /** A member, how many slots it owns, and its last report if that could be read. */
  public record Row(Listing member, int slots, @Nullable LoadReport load) {}
}
