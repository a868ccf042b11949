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
  public record Rule(Order order, boolean own) {
    public Mode mode() {
      return Objects.requireNonNull(order.mode());
    }
  }

  /** How a key is steered. Without a rule its mode is on, and without a pin its heat decides. */
  public record Verdict(Mode mode, @Nullable Rule rule, @Nullable Order pin) {}

  private final Map<String, Rule> own;
  private final Map<String, Rule> shared;
  private final Prefixes<Rule> ownByPrefix;
  private final Prefixes<Rule> sharedByPrefix;
  private final Map<Key, Order> pins = new HashMap<>();

  /** Of two own orders on one prefix, the later in the list counts. */
  Course(List<Order> ofNode, List<Order> ofTier) {
    own = rulesIn(ofNode, true);
    shared = rulesIn(ofTier, false);
    ownByPrefix = Prefixes.ofBytes(own);
    sharedByPrefix = Prefixes.ofBytes(shared);
    ofTier.stream()
        .filter(order -> !order.subject().isPrefix())
        .forEach(order -> pins.put(keyOf(order.subject().name()), order));
  }

  public Mode modeOf(Key key) {
    Rule rule = ruleFor(key);
    return rule == null ? Mode.ON : rule.mode();
  }

  /** Returns whether an operator has pinned the key. That counts only while its mode is on. */
  public boolean isPinned(Key key) {
    Order pin = pins.isEmpty() ? null : pins.get(key);
    return pin != null && pin.pinned();
  }

  public Verdict explain(Key key) {
    return new Verdict(modeOf(key), ruleFor(key), pins.get(key));
  }

  /** Returns whether this node may salt a key, and add to its sub-keys. */
  public boolean allowsSalt(String key) {
    return modeOf(keyOf(key)) == Mode.ON;
  }

  /**
   * Returns whether an operator's salt must go. One node's own rule leaves it to the other nodes.
   */
  public boolean endsSalt(String key) {
    Rule rule = ruleFor(keyOf(key));
    return rule != null && !rule.own && rule.mode() != Mode.ON;
  }

  /** Returns the node's own rules and then the tier's, each by prefix. */
  public List<Rule> rules() {
    return Stream.of(own, shared)
        .flatMap(rules -> rules.keySet().stream().sorted().map(rules::get))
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

  private @Nullable Rule ruleFor(Key key) {
    Rule rule = ownByPrefix.find(key);
    return rule == null ? sharedByPrefix.find(key) : rule;
  }

  private static Map<String, Rule> rulesIn(List<Order> orders, boolean own) {
    Map<String, Rule> rules = new HashMap<>();
    orders.stream()
        .filter(order -> order.subject().isPrefix())
        .forEach(order -> rules.put(order.subject().name(), new Rule(order, own)));
    return rules;
  }

  private static Key keyOf(String bytes) {
    return Key.of(bytes.getBytes(ISO_8859_1));
  }
}
