package dev.heatsink.rules;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the admin loop tells the others: the rules, and how long each origin may be used by them.
 *
 * @param fenced whether requests for the keys that are moving must be held back
 */
record Ruling(KeyMap map, boolean fenced, Map<String, Lease> leases) {
  /**
   * No key leaves an origin before {@code until}, unless this node has confirmed the fence.
   *
   * @param problem why the last try to renew it failed, if it did
   */
  record Lease(long until, @Nullable String problem) {}
}
