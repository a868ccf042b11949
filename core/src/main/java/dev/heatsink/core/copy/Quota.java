package dev.heatsink.core.copy;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One tenant's part of a {@link CopyBudget}. Once it overflows it takes no new key for a while, as
 * keys that evict each other would cost the origin more than having no copies. A pinned key may
 * still push the others out.
 */
public final class Quota {
  private final long maxBytes;

  /** The entry that has gone longest without a fetch comes first. */
  private final Map<Entry, Integer> charged = new LinkedHashMap<>();

  private long usedBytes;
  private long fullUntil;
  private long fullOfPinsUntil;

  /** Makes a quota for one loop, which then owns it. */
  public Quota(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  boolean hasRoom(boolean forPin, long now) {
    return maxBytes > 0 && now >= (forPin ? fullOfPinsUntil : fullUntil);
  }

  void charge(Entry entry) {
    release(entry);
    charged.put(entry, entry.bytes());
    usedBytes += entry.bytes();
  }

  void release(Entry entry) {
    Integer bytes = charged.remove(entry);
    usedBytes -= bytes == null ? 0 : bytes;
  }

  /** Returns the next entry to evict now that {@code grown} is charged, or null if all fit. */
  @Nullable Entry surplus(Entry grown, long now) {
    if (usedBytes <= maxBytes) {
      return null;
    }
    Entry victim =
        grown.bytes() > maxBytes
            ? grown
            : charged.keySet().stream()
                .filter(entry -> entry.pinnedBytes == 0)
                .findFirst()
                .orElse(grown);
    fullUntil = now + Copy.LIFETIME_NANOS;
    if (victim == grown) {
      fullOfPinsUntil = fullUntil;
    }
    return victim;
  }
}
