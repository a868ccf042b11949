package dev.heatsink.embedded;

import dev.heatsink.core.resp.Key;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * Which clients have read which keys. As in Redis, keys carry no database, one invalidation ends a
 * registration, and readers are held by id, so one that has left is forgotten with the key.
 */
final class Tracking {
  private static final long[] NOBODY = {};

  private final long maxBytes;
  private final Map<Long, Invalidations> clients = new HashMap<>();
  private final Set<Invalidations> unsent = new HashSet<>();

  /** Sorted client ids for each key, the key registered longest ago first. */
  private Map<Key, long[]> readers = new LinkedHashMap<>();

  private long heapBytes;

  Tracking(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  void enable(long clientId, Invalidations invalidations) {
    clients.put(clientId, invalidations);
  }

  void disable(long clientId) {
    clients.remove(clientId);
  }

  void register(long clientId, Key key) {
    long[] ids = forget(key);
    if (Arrays.binarySearch(ids, clientId) < 0) {
      ids = Arrays.copyOf(ids, ids.length + 1);
      ids[ids.length - 1] = clientId;
      Arrays.sort(ids);
    }
    readers.put(key, ids);
    heapBytes += cost(key, ids);
    while (heapBytes > maxBytes) {
      invalidate(readers.keySet().iterator().next());
    }
  }

  void invalidate(Key key) {
    for (long id : forget(key)) {
      Invalidations client = clients.get(id);
      if (client != null) {
        client.add(key);
        unsent.add(client);
      }
    }
  }

  void invalidateAll() {
    readers = new LinkedHashMap<>();
    heapBytes = 0;
    clients.values().forEach(Invalidations::addEverything);
    unsent.addAll(clients.values());
  }

  /** Flushes the connections that were given invalidations, which may be idle themselves. */
  void sendInvalidations() {
    if (!unsent.isEmpty()) {
      unsent.forEach(Invalidations::send);
      unsent.clear();
    }
  }

  private long[] forget(Key key) {
    long[] ids = readers.remove(key);
    if (ids == null) {
      return NOBODY;
    }
    heapBytes -= cost(key, ids);
    return ids;
  }

  private static long cost(Key key, long[] ids) {
    return HeapCost.MAP_NODE + HeapCost.of(key) + HeapCost.ofArray(Long.BYTES * ids.length);
  }
}
