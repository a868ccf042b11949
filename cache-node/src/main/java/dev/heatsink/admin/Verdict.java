package dev.heatsink.admin;

import dev.heatsink.heat.HotKey;
import java.util.Locale;

/**
 * What a node does for a key, and why, in one sentence. Every page and command takes it from here.
 */
record Verdict(String treatment, String why) {
  static final String SALTED = "salted";

  /** What overrides a key's heat comes first. */
  static Verdict of(HotKey key, NodeStatus node) {
    if (node.salts().lists(key.key())) {
      return new Verdict(
          SALTED,
          "Salted: the SDK's adds are spread over sub-keys, and settled into the key every 100 ms"
              + " and before a read.");
    }
    return new Verdict(
        nameOf(key.treatment()),
        Reasons.of(
            key, user -> node.counters().stream().anyMatch(c -> c.wasRefusedTracking(user))));
  }

  static String nameOf(HotKey.Treatment treatment) {
    return treatment.name().toLowerCase(Locale.ROOT);
  }
}
