package dev.heatsink.admin;

import dev.heatsink.heat.HotKey;
import dev.heatsink.steer.Course;
import dev.heatsink.steer.Mode;
import dev.heatsink.steer.Order;
import java.util.Locale;

/**
 * What a node does for a key, and why, in one sentence. Every page and command takes it from here.
 */
record Explanation(String treatment, String why) {
  static final String SALTED = "salted";

  /** What overrides a key's heat comes first. */
  static Explanation of(HotKey key, NodeStatus node) {
    Explanation earned = byHeat(key, node);
    Course.Overrides steered = node.helm().course().explain(key.key());
    Course.Rollout rollout = steered.rollout();
    Order pin = steered.pin();
    if (rollout != null && steered.mode() != Mode.ON) {
      return new Explanation(
          earned.treatment.equals(SALTED) ? SALTED : nameOf(HotKey.Treatment.PASSED),
          "Its rollout mode is %s, set by %s, so its requests go to the origin."
              .formatted(steered.mode(), author(rollout.order())));
    }
    return pin == null ? earned : new Explanation(earned.treatment, byOverride(pin, key, earned));
  }

  private static String byOverride(Order pin, HotKey key, Explanation earned) {
    String override = "An override by " + author(pin);
    if (!pin.pinned()) {
      return earned.why + " " + override + " keeps it from being pinned.";
    }
    String pinned = override + " has it copied and pinned whenever it is read.";
    // The reasons of a key that is not hot say only what its heat would have earned it.
    return key.hot() || earned.treatment.equals(SALTED) ? earned.why + " " + pinned : pinned;
  }

  private static String author(Order order) {
    return KeyText.of(order.setBy());
  }

  private static Explanation byHeat(HotKey key, NodeStatus node) {
    if (node.salts().lists(key.key())) {
      return new Explanation(
          SALTED,
          "Salted: the SDK's adds are spread over sub-keys, and settled into the key every 100 ms"
              + " and before a read.");
    }
    return new Explanation(
        nameOf(key.treatment()),
        Reasons.of(
            key, user -> node.counters().stream().anyMatch(c -> c.wasRefusedTracking(user))));
  }

  static String nameOf(HotKey.Treatment treatment) {
    return treatment.name().toLowerCase(Locale.ROOT);
  }
}
