package dev.heatsink.embedded;

import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A hash. Fields keep their order of insertion, as those of a small hash do in Redis. */
final class HashValue implements Value {
  private final Table<String, String> fields = new Table<>();
  private long heapBytes = HeapCost.COLLECTION;

  @Nullable String get(String field) {
    return fields.get(field);
  }

  void put(String field, String value) {
    String old = fields.put(field, value);
    heapBytes += cost(field, value) - cost(field, old);
  }

  boolean remove(String field) {
    String old = fields.remove(field);
    heapBytes -= cost(field, old);
    return old != null;
  }

  int size() {
    return fields.size();
  }

  Collection<String> fields() {
    return fields.keys();
  }

  Collection<String> values() {
    return fields.values();
  }

  Collection<Map.Entry<String, String>> entries() {
    return fields.entries();
  }

  @Override
  public String type() {
    return "hash";
  }

  @Override
  public long heapBytes() {
    return heapBytes;
  }

  @Override
  public boolean isEmptyCollection() {
    return size() == 0;
  }

  private static long cost(String field, @Nullable String value) {
    return value == null ? 0 : HeapCost.MAP_NODE + HeapCost.of(field) + HeapCost.of(value);
  }
}
