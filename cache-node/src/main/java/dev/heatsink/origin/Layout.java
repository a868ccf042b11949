package dev.heatsink.origin;

import dev.heatsink.core.link.Address;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which servers the origin consists of, as last seen. It is immutable.
 *
 * @param primaries none while no sentinel has named one; in a cluster, by their lowest slots
 * @param recognised false while a lone server might yet turn out to be part of a cluster
 */
public record Layout(List<Address> primaries, @Nullable ClusterMap cluster, boolean recognised) {
  static Layout before(OriginUri uri) {
    return new Layout(uri.sentinelName() == null ? uri.seeds() : List.of(), null, false);
  }

  static Layout of(Address primary) {
    return new Layout(List.of(primary), null, true);
  }

  static Layout of(ClusterMap cluster) {
    return new Layout(cluster.primaries(), cluster, true);
  }

  public boolean isCluster() {
    return cluster != null;
  }

  /** Returns the primary that has a slot, or null if none is known to. */
  public @Nullable Address owner(int slot) {
    if (cluster != null) {
      return cluster.owner(slot);
    }
    return primaries.isEmpty() ? null : primaries.getFirst();
  }
}
