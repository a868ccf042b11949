package dev.heatsink.embedded;

import dev.heatsink.core.resp.Key;
import java.util.Comparator;
import java.util.Iterator;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One numbered database. Every change passes through here, which keeps the memory account and tells
 * tracking clients. Times are milliseconds since the epoch.
 */
final class Database {
  /** The expiry time of a key without a TTL. */
  static final long NEVER = -1;

  private static final int ENTRY_BYTES = 48;
  private static final Comparator<Entry> OLDEST_FIRST = Comparator.comparingLong(Entry::serial);

  private final LongSupplier clock;
  private final Tracking tracking;
  private final Table<Key, Entry> byKey = new Table<>();
  private final NavigableSet<Entry> bySerial = new TreeSet<>(OLDEST_FIRST);
  private final NavigableSet<Entry> byExpiry =
      new TreeSet<>(Comparator.comparingLong(Entry::expiresAt).thenComparing(OLDEST_FIRST));
  private long lastSerial;
  private long heapBytes;

  Database(LongSupplier clock, Tracking tracking) {
    this.clock = clock;
    this.tracking = tracking;
  }

  /** Returns the key's entry, unless it has expired, in which case it is removed. */
  @Nullable Entry find(Key key) {
    Entry entry = byKey.get(key);
    if (entry != null && hasExpired(entry)) {
      remove(entry);
      return null;
    }
    return entry;
  }

  /** Returns the key's value, and refuses one of another type. */
  <V extends Value> @Nullable V get(Key key, Class<V> type) {
    Entry entry = find(key);
    if (entry != null && !type.isInstance(entry.value)) {
      throw CommandError.wrongType();
    }
    return entry == null ? null : type.cast(entry.value);
  }

  /** Returns the key's value, or an empty one that no key holds until it is saved. */
  <V extends Value> V getOrEmpty(Key key, Class<V> type, Supplier<V> empty) {
    V value = get(key, type);
    return value == null ? empty.get() : value;
  }

  /** Stores a new or changed value and keeps the TTL. An empty collection removes the key. */
  void save(Key key, Value value) {
    if (value.isEmptyCollection()) {
      remove(key);
    } else {
      Entry entry = find(key);
      put(key, value, entry == null ? NEVER : entry.expiresAt);
    }
  }

  /** Replaces the key's value and TTL. */
  void put(Key key, Value value, long expiresAt) {
    Entry entry = byKey.get(key);
    if (entry == null) {
      entry = new Entry(key, value, ++lastSerial);
      byKey.put(key, entry);
      bySerial.add(entry);
    }
    entry.value = value;
    if (entry.expiresAt != expiresAt) {
      byExpiry.remove(entry);
      entry.expiresAt = expiresAt;
      if (expiresAt != NEVER) {
        byExpiry.add(entry);
      }
    }
    int trees = expiresAt == NEVER ? 1 : 2;
    long indexes = HeapCost.MAP_NODE + (long) trees * HeapCost.TREE_NODE;
    changed(entry, ENTRY_BYTES + indexes + HeapCost.of(key) + value.heapBytes());
  }

  /** Gives a key a TTL, or removes the key if that time has come. */
  void expire(Entry entry, long expiresAt) {
    if (expiresAt <= clock.getAsLong()) {
      remove(entry);
    } else {
      put(entry.key, entry.value, expiresAt);
    }
  }

  /** Takes away a key's TTL, and returns whether it had one. */
  boolean persist(Key key) {
    Entry entry = find(key);
    if (entry == null || entry.expiresAt == NEVER) {
      return false;
    }
    put(key, entry.value, NEVER);
    return true;
  }

  boolean remove(Key key) {
    Entry entry = find(key);
    if (entry != null) {
      remove(entry);
    }
    return entry != null;
  }

  boolean removeAnExpiredKey() {
    boolean due = !byExpiry.isEmpty() && hasExpired(byExpiry.first());
    if (due) {
      remove(byExpiry.first());
    }
    return due;
  }

  /** Removes every key. The caller tells tracking clients, once for all databases. */
  void clear() {
    byKey.clear();
    bySerial.clear();
    byExpiry.clear();
    heapBytes = 0;
  }

  /** Returns the entries up to a serial number, newest first and expired ones included. */
  Iterator<Entry> newestFirst(long serial) {
    Entry bound = new Entry(Key.probe(), StringValue.of(0), serial);
    return bySerial.headSet(bound, true).descendingIterator();
  }

  Stream<Key> keys() {
    return byKey.values().stream().filter(entry -> !hasExpired(entry)).map(Entry::key);
  }

  boolean hasExpired(Entry entry) {
    return entry.expiresAt != NEVER && entry.expiresAt < clock.getAsLong();
  }

  int size() {
    return byKey.size();
  }

  long heapBytes() {
    return heapBytes;
  }

  private void remove(Entry entry) {
    byKey.remove(entry.key);
    bySerial.remove(entry);
    byExpiry.remove(entry);
    changed(entry, 0);
  }

  private void changed(Entry entry, long newBytes) {
    heapBytes += newBytes - entry.heapBytes;
    entry.heapBytes = newBytes;
    tracking.invalidate(entry.key);
  }

  /** A key, from its creation to its removal. */
  static final class Entry {
    private final Key key;
    private final long serial;
    private Value value;
    private long expiresAt = NEVER;
    private long heapBytes;

    private Entry(Key key, Value value, long serial) {
      this.key = key;
      this.value = value;
      this.serial = serial;
    }

    Key key() {
      return key;
    }

    /** Returns its place in the order of creation, from 1. */
    long serial() {
      return serial;
    }

    Value value() {
      return value;
    }

    long expiresAt() {
      return expiresAt;
    }
  }
}
