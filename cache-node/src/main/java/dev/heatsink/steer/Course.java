package dev.heatsink.steer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toMap;

import dev.heatsink.core.copy.Prefixes;
import dev.heatsink.core.resp.Key;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The orders in force on a node. A key follows the longest of the node's own prefixes that it has,
 * and only without one the longest of the tier's. It is immutable.
 */
public final class Course {
  /** An order on a prefix, and whether it is the node's own rather than the tier's. */
  public record Rollout(Order order, boolean own) {
    public Mode mode() {
      return Objects.requireNonNull(order.mode());
    }
  }

  /** How a key is steered. Without a rollout its mode is on, and without a pin its heat decides. */
  public record Overrides(Mode mode, @Nullable Rollout rollout, @Nullable Order pin) {}

  private final Map<String, Rollout> own;
  private final Map<String, Rollout> shared;
  private final Prefixes<Rollout> ownByPrefix;
  private final Prefixes<Rollout> sharedByPrefix;
  private final Map<Key, Order> pins = new HashMap<>();

  /** Of two own orders on one prefix, the later in the list counts. */
  Course(List<Order> ofNode, List<Order> ofTier) {
    own = rolloutsIn(ofNode, true);
    shared = rolloutsIn(ofTier, false);
    ownByPrefix = Prefixes.ofBytes(own);
    sharedByPrefix = Prefixes.ofBytes(shared);
    ofTier.stream()
        .filter(order -> !order.subject().isPrefix())
        .forEach(order -> pins.put(keyOf(order.subject().name()), order));
  }

  public Mode modeOf(Key key) {
    Rollout rollout = rolloutFor(key);
    return rollout == null ? Mode.ON : rollout.mode();
  }

  /** Returns whether an operator has pinned the key. That counts only while its mode is on. */
  public boolean isPinned(Key key) {
    Order pin = pins.isEmpty() ? null : pins.get(key);
    return pin != null && pin.pinned();
  }

  public Overrides explain(Key key) {
    return new Overrides(modeOf(key), rolloutFor(key), pins.get(key));
  }

  /** Returns whether this node may salt a key, and add to its sub-keys. */
  public boolean allowsSalt(String key) {
    return modeOf(keyOf(key)) == Mode.ON;
  }

  /**
   * Returns whether an operator's salt must go. One node's own rollout leaves it to the other
   * nodes.
   */
  public boolean endsSalt(String key) {
    Rollout rollout = rolloutFor(keyOf(key));
    return rollout != null && !rollout.own && rollout.mode() != Mode.ON;
  }

  /** Returns the node's own rollouts and then the tier's, each by prefix. */
  public List<Rollout> rollouts() {
    return Stream.of(own, shared)
        .flatMap(rollouts -> rollouts.keySet().stream().sorted().map(rollouts::get))
        .toList();
  }

  /** Returns the orders on keys, by key. */
  public List<Order> pins() {
    return pins.values().stream()
        .sorted(Comparator.comparing(order -> order.subject().name()))
        .toList();
  }

  Map<Key, Boolean> pinnedByKey() {
    return pins.entrySet().stream()
        .collect(toMap(Map.Entry::getKey, pin -> pin.getValue().pinned()));
  }

  private @Nullable Rollout rolloutFor(Key key) {
    Rollout rollout = ownByPrefix.find(key);
    return rollout == null ? sharedByPrefix.find(key) : rollout;
  }

  private static Map<String, Rollout> rolloutsIn(List<Order> orders, boolean own) {
    Map<String, Rollout> rollouts = new HashMap<>();
    orders.stream()
        .filter(order -> order.subject().isPrefix())
        .forEach(order -> rollouts.put(order.subject().name(), new Rollout(order, own)));
    return rollouts;
  }

  private static Key keyOf(String bytes) {
    return Key.of(bytes.getBytes(ISO_8859_1));
  }
}
