package dev.heatsink.faults;

import dev.heatsink.faults.client.Pace;
import dev.heatsink.testkit.RedisServer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The salts that an eviction has robbed of a sub-key or the record. Their other sub-keys take adds
 * until the nodes notice, which those must do by themselves: this only looks.
 */
final class DamagedSalts {
  /** Well past the 3 s for which a node trusts a salt, with a pause and a silent link on top. */
  static final Duration PATIENCE = Duration.ofSeconds(10);

  private static final String RECORD = "#salt";

  private final List<String> evicted;
  private final Function<String, RedisServer> owners;

  DamagedSalts(List<String> evicted, Function<String, RedisServer> owners) {
    this.evicted = evicted;
    this.owners = owners;
  }

  /** A copy of the registry is no such part, as it holds no adds. */
  boolean hasLostAPart(String total) {
    return evicted.stream().anyMatch(key -> key.contains(total + "#"));
  }

  /**
   * Returns a time after which those totals' damaged salts took no adds. Sub-keys that are left
   * over when its patience ends are watched for a fifth as long again, and must take none.
   *
   * @param ownKeys all keys of the nodes, listed after the eviction
   */
  long awaitEnd(List<String> totals, List<String> ownKeys, Duration patience) {
    List<String> subKeys =
        ownKeys.stream()
            .filter(key -> !key.endsWith(RECORD) && totals.stream().anyMatch(key::contains))
            .toList();
    Map<String, Long> batches = batchesOfDamaged(subKeys);
    long changedAt = System.nanoTime();
    long deadline = changedAt + patience.toNanos();
    long watchedFrom = Long.MAX_VALUE;
    long lookedAt = changedAt;
    while (!batches.isEmpty() && lookedAt - patience.toNanos() / 5 < watchedFrom) {
      Pace.forMillis(20);
      lookedAt = System.nanoTime();
      Map<String, Long> later = batchesOfDamaged(subKeys);
      if (watchedFrom <= lookedAt && !batches.entrySet().containsAll(later.entrySet())) {
        throw new IllegalStateException(
            "sub-keys still take adds %d ms after the eviction of %s: from %s to %s batches"
                .formatted(patience.toMillis(), evicted, batches, later));
      }
      changedAt = later.equals(batches) ? changedAt : System.nanoTime();
      watchedFrom = lookedAt < deadline ? watchedFrom : Math.min(watchedFrom, System.nanoTime());
      batches = later;
    }
    return changedAt;
  }

  /** Leaves out those that are closed or gone, and so take no more. */
  private Map<String, Long> batchesOfDamaged(List<String> subKeys) {
    Map<String, Long> batches = new HashMap<>();
    for (String subKey : subKeys) {
      Map<String, String> fields = isDamaged(subKey) ? hash(subKey) : Map.of();
      if (!fields.getOrDefault("state", "closed").equals("closed")) {
        batches.put(subKey, Long.valueOf(fields.getOrDefault("batches", "0")));
      }
    }
    return batches;
  }

  // A key may have a sound salt by now, beside the remains of another.
  private boolean isDamaged(String subKey) {
    int mark = subKey.lastIndexOf('#');
    String total = subKey.substring(subKey.indexOf("}:") + 2, mark);
    String generation = subKey.substring(mark + 1, subKey.lastIndexOf('.'));
    return evicted.stream()
        .anyMatch(key ->
            key.contains(total + "#" + generation + ".")
                || (key.endsWith(total + RECORD)
                    && !hash(key).getOrDefault("salt", "").contains(" " + generation + " ")));
  }

  private Map<String, String> hash(String key) {
    List<String> words =
        Direct.names(Direct.run(owners.apply(key), List.of(List.of("HGETALL", key))).getFirst());
    Map<String, String> fields = new HashMap<>();
    for (int i = 0; i < words.size(); i += 2) {
      fields.put(words.get(i), words.get(i + 1));
    }
    return fields;
  }
}
