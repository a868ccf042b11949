package dev.heatsink.heat;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.heatsink.core.resp.Key;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A key with its recent rates, which are 0 unless it is among the busiest. Only a {@code hot} one
 * stands out.
 *
 * @param treatments all that is done for it; none if it is just passed on
 */
public record HotKey(
    Key key,
    double readsPerSecond,
    double writesPerSecond,
    double bytesPerSecond,
    Set<Treatment> treatments,
    boolean hot,
    Usage usage) {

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
        .sorted(Comparator.comparingDouble(key -> -key.requestsPerSecond()))
        .toList();
  }

  /** Returns the most that is done for it. */
  public Treatment treatment() {
    return treatments.stream().max(Comparator.naturalOrder()).orElse(Treatment.PASSED);
  }

  public double requestsPerSecond() {
    return readsPerSecond + writesPerSecond;
  }

  /** Adds what another loop knows of the same key. */
  public HotKey plus(HotKey other) {
    return new HotKey(
        key,
        readsPerSecond + other.readsPerSecond,
        writesPerSecond + other.writesPerSecond,
        bytesPerSecond + other.bytesPerSecond,
        Stream.concat(treatments.stream(), other.treatments.stream()).collect(toUnmodifiableSet()),
        hot || other.hot,
        usage.plus(other.usage));
  }
}
