package dev.heatsink.core.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heatsink.core.resp.Key;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** How old a reply may be, by key prefix. The longest prefix wins; without one, the bound is 0. */
public final class Staleness {
  private static final class Rule {
    final byte[] prefix;
    final long nanos;

    Rule(Map.Entry<String, Duration> bound) {
      prefix = bound.getKey().getBytes(UTF_8);
      nanos = bound.getValue().toNanos();
    }
  }

  private final List<Rule> longestFirst;

  /** Makes the rules; the empty prefix covers all keys. */
  public Staleness(Map<String, Duration> byPrefix) {
    longestFirst =
        byPrefix.entrySet().stream()
            .map(Rule::new)
            .sorted(Comparator.comparingInt(rule -> -rule.prefix.length))
            .toList();
  }

  public long nanosFor(Key key) {
    for (int i = 0; i < longestFirst.size(); i++) {
      if (key.startsWith(longestFirst.get(i).prefix)) {
        return longestFirst.get(i).nanos;
      }
    }
    return 0;
  }
}
