package dev.heatsink.core.copy;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import com.github.benmanes.caffeine.cache.RemovalCause;
import dev.heatsink.core.link.Counters;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.Key;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The memory for one loop's copies, across its links. Caffeine chooses what to evict. Pinned keys
 * weigh nothing to it, and so are never chosen; they may take half of the budget, and Caffeine gets
 * the rest. The loop owns it, and Caffeine does its upkeep there.
 */
public final class CopyBudget {
  private final Counters counters;
  private final long maxBytes;
  private final Cache<Entry, Entry> entries;
  private final Policy.Eviction<Entry, Entry> eviction;
  private final Set<Copies> members = new HashSet<>();
  private final List<Entry> busy = new ArrayList<>();
  private Set<Key> pins = Set.of();
  private long pinnedBytes;

  public CopyBudget(Loop loop, long maxBytes) {
    this.counters = loop.counters();
    this.maxBytes = maxBytes;
    entries =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .ticker(loop::now)
            .expireAfterWrite(Duration.ofNanos(2 * Copy.LIFETIME_NANOS))
            .maximumWeight(maxBytes)
            .<Entry, Entry>weigher((entry, same) -> entry.pinnedBytes > 0 ? 0 : entry.bytes())
            .evictionListener(this::evicted)
            .build();
    eviction = entries.policy().eviction().orElseThrow();
  }

  /**
   * Reports the hits of each key that has had a good few since its last report. Call it several
   * times a second: it is also how Caffeine learns which keys are in use.
   */
  @SuppressWarnings("CheckReturnValue")
  public void collectHits(ObjLongConsumer<Key> report) {
    for (Entry entry : busy) {
      report.accept(entry.key, entry.takeHits());
      entries.getIfPresent(entry);
    }
    busy.clear();
  }

  /** Pins these keys, on every link that has or gets copies of them, and unpins all others. */
  public void pin(Set<Key> keys) {
    Set<Key> before = pins;
    pins = keys;
    Stream.concat(before.stream(), keys.stream())
        .filter(key -> before.contains(key) != keys.contains(key))
        .flatMap(this::entriesOf)
        .toList()
        .forEach(Entry::resized);
    entries.cleanUp();
    counters.copyBytes = usedBytes();
  }

  /** Returns whether reads of the key are being served from copies. */
  public boolean isCopied(Key key) {
    return entriesOf(key).anyMatch(entry -> !entry.isInDebt());
  }

  public boolean isPinned(Key key) {
    return entriesOf(key).anyMatch(entry -> !entry.isInDebt() && entry.pinnedBytes > 0);
  }

  public long usedBytes() {
    return pinnedBytes + eviction.weightedSize().orElseThrow();
  }

  void register(Copies copies) {
    members.add(copies);
  }

  void unregister(Copies copies) {
    members.remove(copies);
  }

  void charge(Entry entry) {
    long otherPins = pinnedBytes - entry.pinnedBytes;
    boolean pinned = pins.contains(entry.key) && otherPins + entry.bytes() <= maxBytes / 2;
    setPinnedBytes(entry, pinned ? entry.bytes() : 0);
    entries.put(entry, entry);
    if (eviction.getMaximum() != maxBytes - pinnedBytes) {
      eviction.setMaximum(maxBytes - pinnedBytes);
    }
  }

  void busy(Entry entry) {
    busy.add(entry);
  }

  void release(Entry entry) {
    setPinnedBytes(entry, 0);
    entries.invalidate(entry);
  }

  private void evicted(@Nullable Entry entry, @Nullable Entry same, RemovalCause cause) {
    if (entry != null) {
      setPinnedBytes(entry, 0);
      entry.owner.forget(entry);
    }
  }

  private void setPinnedBytes(Entry entry, int bytes) {
    pinnedBytes += bytes - entry.pinnedBytes;
    entry.pinnedBytes = bytes;
  }

  private Stream<Entry> entriesOf(Key key) {
    return members.stream().flatMap(copies -> Stream.ofNullable(copies.entryOf(key)));
  }
}
