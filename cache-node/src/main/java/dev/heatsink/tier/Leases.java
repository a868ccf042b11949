package dev.heatsink.tier;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Tells dead members by their beats, which stop changing. Only time in which this node was watching
 * counts, so neither its own pause nor the origin's makes anyone look dead, and no other machine's
 * clock matters.
 */
final class Leases {
  /** Five rounds, with room for timers that are early. */
  private static final long DEAD_MILLIS = Tier.ROUND_MILLIS * 9 / 2;

  private static final long SUSPECT_MILLIS = Tier.ROUND_MILLIS * 3 / 2;

  private record Watch(String beat, long silentMillis) {}

  private Map<String, Watch> watches = new HashMap<>();
  private long lastMillis;

  /** Takes a round's beats, and forgets the members that are not among them. */
  void observe(Map<String, String> beats, long nowMillis) {
    long watched = Math.min(nowMillis - lastMillis, Tier.ROUND_MILLIS);
    lastMillis = nowMillis;
    Map<String, Watch> next = new HashMap<>();
    beats.forEach((id, beat) -> {
      Watch before = watches.get(id);
      boolean silent = before != null && before.beat.equals(beat);
      next.put(id, new Watch(beat, silent ? silence(id) + watched : 0));
    });
    watches = next;
  }

  /** Gives a member a whole lease from the next round on. */
  void forget(String id) {
    watches.remove(id);
  }

  /** Returns whether its beat was new in the last round. */
  boolean isFresh(String id) {
    return watches.containsKey(id) && silence(id) == 0;
  }

  boolean isSuspect(String id) {
    return silence(id) >= SUSPECT_MILLIS;
  }

  List<String> dead() {
    return watches.keySet().stream().filter(id -> silence(id) >= DEAD_MILLIS).toList();
  }

  private long silence(String id) {
    Watch watch = watches.get(id);
    return watch == null ? 0 : watch.silentMillis;
  }
}
