package dev.heatsink.faults;

import dev.heatsink.testkit.RawClient;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Has a server evict keys by its own policy, and finds out which. */
final class Eviction {
  private static final Pattern FIELD =
      Pattern.compile("(?s)used_memory:(\\d+).*mem_not_counted_for_evict:(\\d+)");

  private Eviction() {}

  /**
   * Lowers the limit to about this much below what is in use, and lifts it again. Redis runs a
   * short pipeline in one go, so no client sees the limit. The use changes all the time, so it may
   * evict nothing or everything; it tries until something has gone.
   */
  static List<String> force(RawClient client, int bytes) {
    client.call(
        "CONFIG",
        "SET",
        "maxmemory-policy",
        "allkeys-random",
        "maxmemory-eviction-tenacity",
        "100");
    List<String> evicted = new ArrayList<>();
    for (long excess = bytes; evicted.isEmpty(); excess *= 2) {
      long limit = Math.max(1, memoryInUse(client) - excess);
      List<String> replies =
          client.pipeline(
              List.of(
                  List.of("KEYS", "*"),
                  List.of("CONFIG", "SET", "maxmemory", Long.toString(limit)),
                  List.of("CONFIG", "SET", "maxmemory", "0"),
                  List.of("KEYS", "*")));
      evicted.addAll(Direct.names(replies.get(0)));
      evicted.removeAll(Direct.names(replies.get(3)));
      if (limit == 1) {
        break; // it has no keys
      }
    }
    return evicted;
  }

  private static long memoryInUse(RawClient client) {
    Matcher info = FIELD.matcher(client.call("INFO", "memory"));
    if (!info.find()) {
      throw new IllegalStateException("INFO does not say how much memory is in use");
    }
    return Long.parseLong(info.group(1)) - Long.parseLong(info.group(2));
  }
}
