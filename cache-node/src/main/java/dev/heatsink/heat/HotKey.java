package dev.heatsink.heat;

import dev.heatsink.core.resp.Key;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A key among the busiest, with its recent rates. Only a {@code hot} one stands out. */
public record HotKey(
    Key key,
    double readsPerSecond,
    double writesPerSecond,
    double bytesPerSecond,
    Treatment treatment,
    boolean hot) {

  /** What the node does for a key, from least to most. */
  public enum Treatment {
    PASSED,
    COPIED,
    COMBINED,
    PINNED
  }

  /** Adds up the loops' lists, and returns the keys that are hot on any loop, hottest first. */
  public static List<HotKey> merge(List<List<HotKey>> lists) {
    Map<Key, HotKey> totals = new HashMap<>();
    lists.forEach(list -> list.forEach(part -> totals.merge(part.key, part, HotKey::plus)));
    return totals.values().stream()
        .filter(HotKey::hot)
        .sorted(Comparator.comparingDouble(key -> -(key.readsPerSecond + key.writesPerSecond)))
        .toList();
  }

  private HotKey plus(HotKey other) {
    return new HotKey(
        key,
        readsPerSecond + other.readsPerSecond,
        writesPerSecond + other.writesPerSecond,
        bytesPerSecond + other.bytesPerSecond,
        treatment.compareTo(other.treatment) >= 0 ? treatment : other.treatment,
        hot || other.hot);
  }
}
