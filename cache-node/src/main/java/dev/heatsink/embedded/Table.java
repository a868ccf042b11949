package dev.heatsink.embedded;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A map in insertion order that gives back its buckets as it empties. The JDK's maps never do, so
 * they would hold memory that nothing accounts for.
 */
final class Table<K, V> {
  private static final int SMALL = 16;

  private Map<K, V> map = new LinkedHashMap<>();
  private int peakSize;

  @Nullable V get(K key) {
    return map.get(key);
  }

  /** Returns the value that was replaced. */
  @Nullable V put(K key, V value) {
    V old = map.put(key, value);
    peakSize = Math.max(peakSize, map.size());
    return old;
  }

  @Nullable V remove(K key) {
    V old = map.remove(key);
    if (peakSize > SMALL && map.size() < peakSize / 4) {
      map = new LinkedHashMap<>(map);
      peakSize = map.size();
    }
    return old;
  }

  void clear() {
    map = new LinkedHashMap<>();
    peakSize = 0;
  }

  int size() {
    return map.size();
  }

  Set<K> keys() {
    return map.keySet();
  }

  Collection<V> values() {
    return map.values();
  }

  Set<Map.Entry<K, V>> entries() {
    return map.entrySet();
  }
}
