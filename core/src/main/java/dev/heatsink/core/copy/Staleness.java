package dev.heatsink.core.copy;

import dev.heatsink.core.resp.Key;
import java.time.Duration;
import java.util.Map;

/** How old a reply may be, by key prefix. The longest prefix wins; without one, the bound is 0. */
public final class Staleness {
  private final Prefixes<Duration> bounds;

  /** Makes the rules; the empty prefix covers all keys. */
  public Staleness(Map<String, Duration> byPrefix) {
    bounds = Prefixes.ofText(byPrefix);
  }

  public long nanosFor(Key key) {
    Duration bound = bounds.find(key);
    return bound == null ? 0 : bound.toNanos();
  }
}
