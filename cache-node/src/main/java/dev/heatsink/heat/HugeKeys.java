package dev.heatsink.heat;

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

  private static final int MOST_KEYS = 1024;
  private static final long KEPT_NANOS = TimeUnit.MINUTES.toNanos(10);

  private final Set<Long> hashes = new LinkedHashSet<>();
  private final Key probe = Key.probe();
  private long lastAddedAt;

  /** Returns whether a command's first argument is such a key. */
  public boolean isNamedBy(Command command) {
    if (hashes.isEmpty() || command.count() < 2) {
      return false;
    }
    long hash = probe.pointAt(command, 1).hash();
    probe.release();
    return hashes.contains(hash);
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

  void age(long now) {
    if (now - lastAddedAt > KEPT_NANOS) {
      hashes.clear();
    }
  }
}
