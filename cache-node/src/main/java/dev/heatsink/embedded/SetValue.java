package dev.heatsink.embedded;

import java.util.Collection;

/** A set. */
final class SetValue implements Value {
  private final Table<String, Boolean> members = new Table<>();
  private long heapBytes = HeapCost.COLLECTION;

  boolean contains(String member) {
    return members.get(member) != null;
  }

  boolean add(String member) {
    boolean added = members.put(member, true) == null;
    heapBytes += added ? cost(member) : 0;
    return added;
  }

  boolean remove(String member) {
    boolean removed = members.remove(member) != null;
    heapBytes -= removed ? cost(member) : 0;
    return removed;
  }

  Collection<String> members() {
    return members.keys();
  }

  @Override
  public String type() {
    return "set";
  }

  @Override
  public long heapBytes() {
    return heapBytes;
  }

  @Override
  public boolean isEmptyCollection() {
    return members.size() == 0;
  }

  private static long cost(String member) {
    return HeapCost.MAP_NODE + HeapCost.of(member);
  }
}
