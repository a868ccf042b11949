package dev.heatsink.client;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The hot keys of all of a client's caches, by their names on the wire. It hears of every reply and
 * every write before their callers do, whichever cache they came through, so the client as a whole
 * never goes back in time. The loop owns it; other threads look only at a {@link NearView}.
 */
final class NearCache {
  /** A key is hot from this many reads within a period, and cools in a period without any. */
  static final int HOT_READS = 3;

  static final long PERIOD_MILLIS = 1000;

  private static final long PERIOD_NANOS = TimeUnit.MILLISECONDS.toNanos(PERIOD_MILLIS);
  private static final int TALLY_BITS = 14;
  private static final int GOLDEN_RATIO = 0x9e3779b9;

  private final long maxBytes;
  private final LongSupplier clock;
  private final Map<String, List<NearEntry<?>>> entries = new HashMap<>();

  // Each cell counts the reads of the last key that fell on it, so a scan cannot make keys hot.
  private final int[] hashes = new int[1 << TALLY_BITS];
  private final int[] tallies = new int[1 << TALLY_BITS];

  /** It changes each period, so keys that keep each other out of a cell do not meet again. */
  private int multiplier = GOLDEN_RATIO;

  /** Only the loop writes it. */
  private volatile long bytes;

  NearCache(long maxBytes, LongSupplier clock) {
    this.maxBytes = maxBytes;
    this.clock = clock;
  }

  long bytes() {
    return bytes;
  }

  /** Notes a read that is about to be sent, and makes room for its key if that is hot. */
  <V> void onRead(NearView<V> view, String key, String wireKey) {
    if (view.has(key) || !isHot(wireKey)) {
      return;
    }
    NearEntry<V> entry = new NearEntry<>(view, key, clock.getAsLong());
    if (bytes + entry.size() <= maxBytes) {
      entries.computeIfAbsent(wireKey, _ -> new ArrayList<>(1)).add(entry);
      view.add(entry);
      grow(entry.size());
    }
  }

  /** Takes the reply to an exact read. */
  void onReply(String wireKey, NearEntry.Reading reading) {
    List<NearEntry<?>> found = entries.get(wireKey);
    for (int i = 0; found != null && i < found.size(); i++) {
      NearEntry<?> entry = found.get(i);
      long before = entry.size();
      entry.onReply(reading, clock.getAsLong(), maxBytes - bytes + before);
      grow(entry.size() - before);
    }
  }

  /** Notes that a key may have been written, or that a caller learns its value in another way. */
  void forget(String wireKey) {
    forget(entries.get(wireKey));
  }

  void forgetAll(String wirePrefix) {
    entries.forEach((wireKey, found) -> {
      if (wireKey.startsWith(wirePrefix)) {
        forget(found);
      }
    });
  }

  /** Ends a period: drops the keys that have cooled, and starts counting anew. */
  void sweep() {
    Arrays.fill(tallies, 0);
    multiplier *= GOLDEN_RATIO;
    long now = clock.getAsLong();
    for (Iterator<List<NearEntry<?>>> keys = entries.values().iterator(); keys.hasNext(); ) {
      List<NearEntry<?>> found = keys.next();
      found.removeIf(entry -> now - entry.heardAt() > PERIOD_NANOS && evict(entry));
      if (found.isEmpty()) {
        keys.remove();
      }
    }
  }

  void close() {
    entries.values().forEach(found -> found.forEach(this::evict));
    entries.clear();
  }

  private boolean evict(NearEntry<?> entry) {
    grow(-entry.size());
    entry.leaveView();
    return true;
  }

  private void forget(@Nullable List<NearEntry<?>> found) {
    for (int i = 0; found != null && i < found.size(); i++) {
      NearEntry<?> entry = found.get(i);
      long before = entry.size();
      entry.forget(clock.getAsLong());
      grow(entry.size() - before);
    }
  }

  private boolean isHot(String wireKey) {
    int hash = wireKey.hashCode();
    int cell = (hash * multiplier) >>> (Integer.SIZE - TALLY_BITS);
    tallies[cell] = hashes[cell] == hash ? tallies[cell] + 1 : 1;
    hashes[cell] = hash;
    return tallies[cell] >= HOT_READS;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate")
  private void grow(long more) {
    bytes += more;
  }
}
