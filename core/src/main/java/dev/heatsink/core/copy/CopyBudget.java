package dev.heatsink.core.copy;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import com.github.benmanes.caffeine.cache.RemovalCause;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.Key;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The memory for one loop's copies, across its links. Caffeine chooses what to evict. Pinned keys
 * weigh nothing to it, and so are never chosen; they may take half of the budget, and Caffeine gets
 * the rest. The loop owns it, and Caffeine does its upkeep there.
 */
public final class CopyBudget {
  private final Loop loop;
  private final Quotas quotas;
  private final long maxBytes;
  private final Cache<Entry, Entry> entries;
  private final Policy.Eviction<Entry, Entry> eviction;
  private final Set<Copies> members = new HashSet<>();
  private final List<Entry> busy = new ArrayList<>();
  private Set<Key> hot = Set.of();
  private Map<Key, Boolean> overrides = Map.of();
  private Set<Key> pins = Set.of();
  private long pinnedBytes;

  public CopyBudget(Loop loop, long maxBytes) {
    this(loop, maxBytes, Quotas.NONE);
  }

  public CopyBudget(Loop loop, long maxBytes, Quotas quotas) {
    this.loop = loop;
    this.quotas = quotas;
    this.maxBytes = maxBytes;
    entries =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .ticker(loop::now)
            .expireAfterWrite(Duration.ofNanos(2 * Copy.LIFETIME_NANOS))
            .maximumWeight(maxBytes)
            .<Entry, Entry>weigher((entry, _) -> entry.pinnedBytes > 0 ? 0 : entry.bytes())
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
    hot = keys;
    repin();
  }

  /** Says of these keys whether they are pinned, whatever {@link #pin} is told. */
  public void overridePins(Map<Key, Boolean> pinned) {
    overrides = pinned;
    repin();
  }

  /** Ends the copies of some keys. Reads that are waiting for a place in them are sent again. */
  public void evictIf(Predicate<Key> unwanted) {
    members.stream()
        .flatMap(copies -> copies.entries().stream())
        .filter(entry -> unwanted.test(entry.key))
        .toList()
        .forEach(this::evict);
  }

  private void repin() {
    Set<Key> before = pins;
    Set<Key> keys = new HashSet<>(hot);
    keys.addAll(overrides.keySet());
    keys.removeIf(key -> !overrides.getOrDefault(key, true));
    pins = keys;
    Stream.concat(before.stream(), keys.stream())
        .filter(key -> before.contains(key) != keys.contains(key))
        .flatMap(this::entriesOf)
        .toList()
        .forEach(Entry::resized);
    entries.cleanUp();
    loop.counters().copyBytes = usedBytes();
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

  /** Returns the quotas that a new entry would count against, or null if one of them is full. */
  @Nullable List<Quota> quotasWithRoom(Key key, String user) {
    List<Quota> own = quotas.of(key, user);
    for (int i = 0; i < own.size(); i++) {
      if (!own.get(i).hasRoom(pins.contains(key), loop.now())) {
        return null;
      }
    }
    return own;
  }

  void charge(Entry entry) {
    long otherPins = pinnedBytes - entry.pinnedBytes;
    boolean pinned = pins.contains(entry.key) && otherPins + entry.bytes() <= maxBytes / 2;
    setPinnedBytes(entry, pinned ? entry.bytes() : 0);
    entries.put(entry, entry);
    if (eviction.getMaximum() != maxBytes - pinnedBytes) {
      eviction.setMaximum(maxBytes - pinnedBytes);
    }
    for (int i = 0; i < entry.quotas.size() && !entry.removed; i++) {
      fit(entry, entry.quotas.get(i));
    }
  }

  void busy(Entry entry) {
    busy.add(entry);
  }

  void evict(Entry entry) {
    forget(entry);
    entries.invalidate(entry);
  }

  private void fit(Entry grown, Quota quota) {
    quota.charge(grown);
    for (Entry surplus = quota.surplus(grown, loop.now());
        surplus != null;
        surplus = quota.surplus(grown, loop.now())) {
      evict(surplus);
    }
  }

  private void evicted(@Nullable Entry entry, @Nullable Entry same, RemovalCause cause) {
    if (entry != null) {
      forget(entry);
    }
  }

  private void forget(Entry entry) {
    setPinnedBytes(entry, 0);
    entry.quotas.forEach(quota -> quota.release(entry));
    entry.owner.forget(entry);
  }

  private void setPinnedBytes(Entry entry, int bytes) {
    pinnedBytes += bytes - entry.pinnedBytes;
    entry.pinnedBytes = bytes;
  }

  private Stream<Entry> entriesOf(Key key) {
    return members.stream().flatMap(copies -> Stream.ofNullable(copies.entryOf(key)));
  }
}
