package dev.heatsink.heat;

import dev.heatsink.core.resp.Key;
import java.util.HashMap;
import java.util.Map;

/**
 * The hits on each copied key in this period and the one before, as the copies counted them. A key
 * that turns hot stands out here at once, while it is still a small part of a sampled second.
 */
final class RecentHits {
  private static final class Tally {
    long before;
    long current;

    long sum() {
      return before + current;
    }

    void rotate() {
      before = current;
      current = 0;
    }
  }

  private final Map<Key, Tally> byKey = new HashMap<>();
  private final Tally hits = new Tally();
  private final Tally sampled = new Tally();

  void countHits(Key key, long count) {
    byKey.computeIfAbsent(key, _ -> new Tally()).current += count;
    hits.current += count;
  }

  /** Counts requests of every kind, hits among them, once for each key that they name. */
  void countSampled(long count) {
    sampled.current += count;
  }

  long sampledThisPeriod() {
    return sampled.current;
  }

  /** Returns all traffic. The sample can lag behind the hits, as it is taken from replies. */
  long total() {
    return Math.max(sampled.sum(), hits.sum());
  }

  /** Returns the keys with at least this many hits, and their hits. */
  Map<Key, Long> atLeast(double least) {
    Map<Key, Long> found = new HashMap<>();
    byKey.forEach((key, tally) -> {
      if (tally.sum() >= least) {
        found.put(key, tally.sum());
      }
    });
    return found;
  }

  /** Begins a period. */
  void rotate() {
    byKey.values().removeIf(tally -> tally.current == 0);
    byKey.values().forEach(Tally::rotate);
    hits.rotate();
    sampled.rotate();
  }
}
