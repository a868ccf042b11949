package dev.heatsink.salt;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.heatsink.core.resp.Key;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What a node's loops share about salts: the {@link SaltKeeper}'s knowledge, and their own heat.
 */
public final class Salts {
  private static final int MOST_CANDIDATES = 4096;

  /**
   * What the node knows. No key outside it takes a salted add before {@code validUntil}, the end of
   * the node's lease.
   */
  public static final class View {
    private final Set<Key> keys = new HashSet<>();
    private final Map<String, Listed> byKey = new HashMap<>();
    private final long validUntil;

    /** {@code unreadable} has the keys of salts that are damaged, or too new. */
    View(Iterable<Listed> listed, Set<String> unreadable, long validUntil) {
      this.validUntil = validUntil;
      listed.forEach(one -> byKey.put(one.salt.key(), one));
      byKey.keySet().forEach(key -> keys.add(Key.of(key.getBytes(ISO_8859_1))));
      unreadable.forEach(key -> keys.add(Key.of(key.getBytes(ISO_8859_1))));
    }

    /** Returns whether a command that has arrived by {@code now} can ignore salts. */
    public boolean isClear(long now) {
      return now < validUntil && keys.isEmpty();
    }

    public boolean mayBeSalted(Key key, long now) {
      return now >= validUntil || keys.contains(key);
    }

    public boolean lists(Key key) {
      return keys.contains(key);
    }

    public int size() {
      return keys.size();
    }

    public long unsettledAdds() {
      return byKey.values().stream().mapToLong(listed -> listed.unsettled.sum()).sum();
    }

    public long validUntil() {
      return validUntil;
    }

    /** Returns the keys that the salts have in the origin. */
    public List<String> ownKeys() {
      List<String> own = new ArrayList<>(keys.isEmpty() ? List.of() : Registry.COPIES);
      for (Listed listed : byKey.values()) {
        own.add(listed.salt.record());
        own.addAll(listed.salt.subKeys());
      }
      return own;
    }

    @Nullable Listed find(String key) {
      return byKey.get(key);
    }
  }

  private volatile View view = new View(List.of(), Set.of(), 0);
  private volatile Map<String, Integer> adds = new ConcurrentHashMap<>();

  public View view() {
    return view;
  }

  void show(View next) {
    view = next;
  }

  /** Counts a sample of the SDK's adds. */
  void countAdds(String key, int weight) {
    Map<String, Integer> counts = adds;
    if (counts.size() < MOST_CANDIDATES || counts.containsKey(key)) {
      counts.merge(key, weight, Integer::sum);
    }
  }

  /** Returns the adds by key since the last call. */
  Map<String, Integer> takeAdds() {
    Map<String, Integer> counts = adds;
    adds = new ConcurrentHashMap<>();
    return counts;
  }
}
