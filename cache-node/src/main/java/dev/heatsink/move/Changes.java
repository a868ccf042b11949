package dev.heatsink.move;

import dev.heatsink.core.resp.Reply;
import dev.heatsink.rules.RuleException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The keys that an origin has announced as changed. A loop adds them, and any thread takes them.
 */
final class Changes {
  private static final int MOST_BYTES = 32 << 20;
  private static final int OVERHEAD_BYTES = 100;

  private final Predicate<String> wanted;
  private Set<String> keys = new HashSet<>();
  private long bytes;
  private @Nullable String lost;

  Changes(Predicate<String> wanted) {
    this.wanted = wanted;
  }

  synchronized void announced(Reply push) {
    List<Reply> parts = push.elements();
    if (!parts.get(0).text().equals("invalidate")) {
      return;
    }
    if (parts.get(1).isNil()) {
      lost = "an origin was flushed";
    }
    for (Reply changed : parts.get(1).elements()) {
      String key = changed.text();
      if (bytes > MOST_BYTES) {
        lost = "the keys change faster than they can be copied";
      } else if (wanted.test(key) && keys.add(key)) {
        bytes += OVERHEAD_BYTES + key.length();
      }
    }
  }

  /** Returns the keys so far, and forgets them. It throws if some changes are not among them. */
  synchronized List<String> take() {
    requireWhole();
    List<String> taken = List.copyOf(keys);
    keys = new HashSet<>();
    bytes = 0;
    return taken;
  }

  synchronized boolean contains(String key) {
    requireWhole();
    return keys.contains(key);
  }

  private void requireWhole() {
    if (lost != null) {
      throw new RuleException(lost);
    }
  }
}
