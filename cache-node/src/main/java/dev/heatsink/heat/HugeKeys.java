package dev.heatsink.heat;

import dev.heatsink.command.Spec;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Key;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * The keys whose values one loop has lately seen to be huge, and which are not worth a copy. Their
 * reads take links of their own, so that nobody's reply waits while such a value crosses the
 * network. A wrong entry costs only a borrowed link.
 */
public final class HugeKeys {
  /** Takes about 30 ms at a gigabit a second. */
  static final int LEAST_BYTES = 4 << 20;

  /** A crowd stays on the shared link, where it warms the key and shares one fetch. */
  private static final int MOST_DIVERTED_AT_ONCE = 8;

  private static final int MOST_KEYS = 1024;
  private static final long KEPT_NANOS = TimeUnit.MINUTES.toNanos(10);

  private final Set<Long> hashes = new LinkedHashSet<>();
  private final Key probe = Key.probe();
  private long lastAddedAt;
  private int divertible = MOST_DIVERTED_AT_ONCE;

  /** Returns whether a request is to take a link of its own, and if so counts it. */
  public boolean diverts(Command command, Spec spec) {
    if (hashes.isEmpty() || divertible == 0 || spec.writes() || command.count() < 2) {
      return false;
    }
    boolean huge = hashes.contains(probe.pointAt(command, 1).hash());
    probe.release();
    divertible -= huge ? 1 : 0;
    return huge;
  }

  void add(Key key, long now) {
    lastAddedAt = now;
    if (hashes.add(key.hash()) && hashes.size() > MOST_KEYS) {
      hashes.remove(hashes.iterator().next());
    }
  }

  void remove(Key key) {
    if (!hashes.isEmpty()) {
      hashes.remove(key.hash());
    }
  }

  /** Begins one of {@link Heat}'s periods. */
  void refresh(long now) {
    divertible = Math.min(MOST_DIVERTED_AT_ONCE, divertible + 1);
    if (now - lastAddedAt > KEPT_NANOS) {
      hashes.clear();
    }
  }
}
