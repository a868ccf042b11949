package dev.heatsink.steer;

import static java.util.stream.Collectors.toUnmodifiableMap;

import dev.heatsink.steer.Order.Subject;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/**
 * The latest order on each subject. Any two sets merge to the same result in either order, so
 * whichever nodes remember something can restore what the origin has lost. An order that has ended
 * is remembered for a day, so that a node that missed its end cannot bring it back.
 */
record Orders(Map<Subject, Order> bySubject) {
  static final Orders NONE = new Orders(Map.of());
  private static final int MOST_PREFIXES = 64;
  static final int MOST_KEYS = 256;

  private static final int MOST_ENDED = 256;
  private static final long MEMORY_MILLIS = Duration.ofDays(1).toMillis();
  private static final Comparator<Order> BY_AGE =
      Comparator.comparingLong(Order::setAt).thenComparing(Order::toString);

  /** Returns the orders that stand, oldest first. */
  List<Order> standingAt(long now) {
    return all().filter(order -> order.standsAt(now)).sorted(BY_AGE).toList();
  }

  /** Throws {@link IllegalStateException} if that would be one too many. */
  Orders with(Order order, long now) {
    Subject subject = order.subject();
    int most = subject.isPrefix() ? MOST_PREFIXES : MOST_KEYS;
    long others =
        standingAt(now).stream()
            .map(Order::subject)
            .filter(other -> other.isPrefix() == subject.isPrefix() && !other.equals(subject))
            .count();
    if (others >= most) {
      throw new IllegalStateException(
          "%d %s have an override already; clear one first"
              .formatted(most, subject.isPrefix() ? "prefixes" : "keys"));
    }
    Order earlier = bySubject.get(subject);
    return merge(of(Stream.of(earlier == null ? order : order.after(earlier))), now);
  }

  /** Throws {@link IllegalStateException} if the subject has no order. */
  Orders without(Subject subject, long now) {
    Order order = bySubject.get(subject);
    if (order == null || !order.standsAt(now)) {
      throw new IllegalStateException("there is no such override; 'heatsink rollout' lists them");
    }
    return merge(of(Stream.of(order.cleared(now))), now);
  }

  Orders merge(Orders other, long now) {
    Orders both = of(Stream.concat(all(), other.all()));
    Stream<Order> remembered =
        both.all()
            .filter(order -> !order.standsAt(now) && order.endedAt() > now - MEMORY_MILLIS)
            .sorted(Comparator.comparingLong(Order::endedAt).thenComparing(BY_AGE).reversed())
            .limit(MOST_ENDED);
    return of(Stream.concat(both.all().filter(order -> order.standsAt(now)), remembered));
  }

  String encode() {
    return new JsonArray(all().map(Orders::toJson).toList()).encode();
  }

  /** Gives none for a text that is absent or damaged. */
  static Orders decode(String text) {
    try {
      return of(new JsonArray(text).stream().map(order -> fromJson((JsonObject) order)));
    } catch (DecodeException | ClassCastException | IllegalArgumentException damaged) {
      return NONE;
    }
  }

  private Stream<Order> all() {
    return bySubject.values().stream();
  }

  private static Orders of(Stream<Order> orders) {
    return new Orders(
        orders.collect(
            toUnmodifiableMap(Order::subject, order -> order, BinaryOperator.maxBy(BY_AGE))));
  }

  private static JsonObject toJson(Order order) {
    Mode mode = order.mode();
    return new JsonObject()
        .put("name", order.subject().name())
        .put("mode", mode == null ? null : mode.toString())
        .put("pinned", order.pinned())
        .put("setBy", order.setBy())
        .put("setAt", order.setAt())
        .put("expiresAt", order.expiresAt());
  }

  private static Order fromJson(JsonObject json) {
    if (json == null
        || Stream.of("name", "pinned", "setBy", "setAt", "expiresAt")
            .anyMatch(field -> json.getValue(field) == null)) {
      throw new DecodeException("an order lacks a field");
    }
    String mode = json.getString("mode");
    return new Order(
        new Subject(mode != null, json.getString("name")),
        mode == null ? null : Mode.parse(mode),
        json.getBoolean("pinned"),
        json.getString("setBy"),
        json.getLong("setAt"),
        json.getLong("expiresAt"));
  }
}
