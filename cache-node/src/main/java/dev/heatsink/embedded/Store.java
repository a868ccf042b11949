package dev.heatsink.embedded;

import java.util.List;
import java.util.stream.Stream;

/** What all connections of an origin share. */
final class Store {
  static final int DATABASES = 16;

  /** As in Redis, the write that crosses the bound succeeds, but here only if it is this small. */
  private static final int MAX_OVERSHOOT_BYTES = 1 << 20;

  private final MemoryLimits limits;
  private final Tracking tracking;
  private final List<Database> databases;
  private long now;
  private long commandsProcessed;

  Store(MemoryLimits limits) {
    this.limits = limits;
    tracking = new Tracking(limits.trackingBytes());
    databases = Stream.generate(() -> new Database(this::now, tracking)).limit(DATABASES).toList();
  }

  MemoryLimits limits() {
    return limits;
  }

  Tracking tracking() {
    return tracking;
  }

  Database database(int index) {
    return databases.get(index);
  }

  /** Advances {@link #now}, which stands still so that no key expires within a transaction. */
  void readClock() {
    now = System.currentTimeMillis();
  }

  long now() {
    return now;
  }

  void countCommand() {
    commandsProcessed++;
  }

  long commandsProcessed() {
    return commandsProcessed;
  }

  long usedBytes() {
    long used = 0;
    for (Database database : databases) {
      used += database.heapBytes();
    }
    return used;
  }

  /** Returns whether a write that adds up to {@code bytes} may run, once expired keys are gone. */
  boolean makeRoomFor(long bytes) {
    while (usedBytes() + Math.max(0, bytes - MAX_OVERSHOOT_BYTES) > limits.dataBytes()) {
      if (!removeAnExpiredKey()) {
        return false;
      }
    }
    return true;
  }

  boolean removeAnExpiredKey() {
    for (Database database : databases) {
      if (database.removeAnExpiredKey()) {
        return true;
      }
    }
    return false;
  }

  void flush(Database database) {
    database.clear();
    tracking.invalidateAll();
  }

  void flushAll() {
    databases.forEach(Database::clear);
    tracking.invalidateAll();
  }
}
