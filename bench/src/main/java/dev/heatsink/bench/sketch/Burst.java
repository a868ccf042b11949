package dev.heatsink.bench.sketch;

import dev.heatsink.sketch.HeavyHitters;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;

/**
 * A key with under a twentieth of a trace rising, by exact counts, to a fifth of a block of 1,000
 * requests.
 *
 * @param start the index of the block's first request
 * @param count the key's requests in the block
 */
record Burst(String key, int start, long count) {
  private static final int BLOCK = 1000;
  private static final int LEAST_COUNT = BLOCK / 5;

  static List<Burst> findAll(Requests requests) {
    Map<String, Long> overall = requests.exactCounts();
    List<Burst> bursts = new ArrayList<>();
    Map<String, Long> before = Map.of();
    for (int start = 0; start < requests.size(); start += BLOCK) {
      Map<String, Long> counts = new TreeMap<>(requests.block(start, BLOCK).exactCounts());
      counts.values().removeIf(count -> count < LEAST_COUNT);
      for (Map.Entry<String, Long> entry : counts.entrySet()) {
        String key = entry.getKey();
        if (!before.containsKey(key) && overall.getOrDefault(key, 0L) < requests.size() / 20) {
          bursts.add(new Burst(key, start, entry.getValue()));
        }
      }
      before = counts;
    }
    return bursts;
  }

  /**
   * Replays the two seconds that lead up to the burst, evenly paced, through a default sketch.
   *
   * @return how many requests of the key it took to be called hot, counted from the block before,
   *     where the burst may have begun; empty if it was not hot by the end of its block
   */
  OptionalInt hotAfter(Requests requests, int perSecond) {
    HeavyHitters sketch = HeavyHitters.builder().build();
    int watchFrom = start - BLOCK;
    int end = Math.min(requests.size(), start + BLOCK);
    int seen = 0;
    for (int i = (int) Math.max(0, watchFrom - 2L * perSecond); i < end; i++) {
      String requested = requests.keys().get(i);
      long now = i * 1_000_000_000L / perSecond;
      Requests.record(sketch, requested, 1, now);
      if (i >= watchFrom && requested.equals(key)) {
        seen++;
        if (sketch.top(now).stream().anyMatch(h -> h.isHot() && Requests.keyOf(h).equals(key))) {
          return OptionalInt.of(seen);
        }
      }
    }
    return OptionalInt.empty();
  }
}
