package dev.heatsink.heat;

import dev.heatsink.core.route.HashSlot;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/**
 * What one loop, or all of a node's, did in an interval. Whoever is given one owns its arrays.
 *
 * @param busy the processor time that it took
 * @param requests by slot, estimated from samples, as are the {@code bytes}
 * @param hotKeys the busiest keys that are worth copying
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
public record Work(Duration busy, long[] requests, long[] bytes, List<KeyHint> hotKeys) {
  public static Work sum(List<Work> parts) {
    long[] requests = new long[HashSlot.COUNT];
    long[] bytes = new long[HashSlot.COUNT];
    for (Work part : parts) {
      for (int slot = 0; slot < HashSlot.COUNT; slot++) {
        requests[slot] += part.requests[slot];
        bytes[slot] += part.bytes[slot];
      }
    }
    return new Work(
        parts.stream().map(Work::busy).reduce(Duration.ZERO, Duration::plus),
        requests,
        bytes,
        parts.stream().flatMap(part -> part.hotKeys.stream()).distinct().toList());
  }

  /** Returns whether any request named a key. */
  public boolean hasRequests() {
    return Arrays.stream(requests).anyMatch(count -> count > 0);
  }
}
