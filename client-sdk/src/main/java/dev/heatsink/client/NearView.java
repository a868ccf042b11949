package dev.heatsink.client;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One cache's hot keys, by the names that its callers use. Any thread peeks; the loop writes. */
final class NearView<V> {
  /** As on a node, this bounds what nothing announces, withdrawn rights above all. */
  private static final Duration LONGEST_LIFE = Duration.ofSeconds(1);

  final long lifetimeNanos;
  private final LongSupplier clock;
  private final Consumer<String> refresh;
  private final ConcurrentHashMap<String, Snapshot<V>> snapshots = new ConcurrentHashMap<>();

  /** The hot keys, with or without a snapshot. Only the loop uses it. */
  private final Set<String> keys = new HashSet<>();

  /** Makes a view that calls {@code refresh}, on a reader's thread, to have a key read again. */
  NearView(Duration maxStaleness, LongSupplier clock, Consumer<String> refresh) {
    lifetimeNanos =
        (maxStaleness.compareTo(LONGEST_LIFE) < 0 ? maxStaleness : LONGEST_LIFE).toNanos();
    this.clock = clock;
    this.refresh = refresh;
  }

  /**
   * Returns what may answer a read that has begun, or null. It reads the clock each time, because a
   * timer would be late after a pause.
   *
   * @param forLoader whether an absent key is an answer only if a loader has said so
   */
  @Nullable Snapshot<V> peek(String key, boolean forLoader) {
    Snapshot<V> snapshot = snapshots.get(key);
    if (snapshot == null) {
      return null;
    }
    long now = clock.getAsLong();
    if (forLoader && snapshot.value.isAbsent() && now - snapshot.rememberedUntil >= 0) {
      return null;
    }
    if (now - snapshot.refreshAt >= 0) {
      if (now - snapshot.expiresAt >= 0) {
        return null;
      }
      if (snapshot.claimRefresh()) {
        refresh.accept(key);
      }
    }
    return snapshot;
  }

  boolean has(String key) {
    return keys.contains(key);
  }

  void add(NearEntry<V> entry) {
    keys.add(entry.key);
  }

  void remove(NearEntry<V> entry) {
    keys.remove(entry.key);
  }

  void show(String key, @Nullable Snapshot<V> snapshot) {
    if (snapshot == null) {
      snapshots.remove(key);
    } else {
      snapshots.put(key, snapshot);
    }
  }
}
