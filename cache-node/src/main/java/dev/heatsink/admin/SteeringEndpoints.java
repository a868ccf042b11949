package dev.heatsink.admin;

import static dev.heatsink.admin.Routes.Kind.ORDER;
import static dev.heatsink.admin.Routes.Kind.PRIVATE;
import static dev.heatsink.core.link.Checks.require;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.heatsink.core.resp.Key;
import dev.heatsink.steer.Course;
import dev.heatsink.steer.Course.Rollout;
import dev.heatsink.steer.Helm;
import dev.heatsink.steer.Mode;
import dev.heatsink.steer.Order;
import dev.heatsink.steer.Order.Subject;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.function.Consumer;

/** Lists, sets and clears rollout modes and pins. */
final class SteeringEndpoints {
  private static final Duration ROLLOUT_LIFE = Duration.ofDays(1);
  private static final Duration PIN_LIFE = Duration.ofHours(1);

  /** Marks a missing parameter. Real ones have a char for each byte, so none can equal it. */
  private static final String ABSENT = Character.toString(0x100);

  private final Helm helm;

  SteeringEndpoints(Helm helm) {
    this.helm = helm;
  }

  void addTo(Routes routes) {
    routes.add(PRIVATE, "/api/steering", this::list);
    routes.add(ORDER, "/api/rollout", checked(this::rollout));
    routes.add(ORDER, "/api/pin", checked(exchange -> pin(exchange, true)));
    routes.add(ORDER, "/api/unpin", checked(exchange -> pin(exchange, false)));
  }

  private void list(Exchange exchange) {
    Course course = helm.course();
    exchange.json(
        200,
        new JsonObject()
            .put("rollout", course.rollouts().stream().map(SteeringEndpoints::describe).toList())
            .put("pins", course.pins().stream().map(SteeringEndpoints::describePin).toList())
            .put("problem", helm.problem()));
  }

  private void rollout(Exchange exchange) {
    String prefix = present("prefix", exchange.key("prefix", ABSENT));
    boolean here = flag(exchange, "here");
    if (flag(exchange, "clear")) {
      clear(exchange, new Subject(true, prefix), here);
      return;
    }
    Order order =
        Order.rollout(
            prefix,
            Mode.parse(required(exchange, "mode")),
            required(exchange, "by"),
            exchange.parameter("for", "").equals("forever") ? null : life(exchange, ROLLOUT_LIFE));
    exchange.reportPatiently(
        "The mode was not confirmed",
        () -> helm.give(order, here).thenApply(_ -> describe(new Rollout(order, here))));
  }

  private void pin(Exchange exchange, boolean pinned) {
    String key = present("key", exchange.key("key", ABSENT));
    if (flag(exchange, "clear")) {
      clear(exchange, new Subject(false, key), false);
      return;
    }
    Order order = Order.pin(key, pinned, required(exchange, "by"), life(exchange, PIN_LIFE));
    Mode mode = helm.course().modeOf(Key.of(key.getBytes(ISO_8859_1)));
    exchange.reportPatiently(
        "The override was not confirmed",
        () ->
            helm.give(order, false)
                .thenApply(_ -> describePin(order).put("mode", mode.toString())));
  }

  private void clear(Exchange exchange, Subject subject, boolean here) {
    exchange.reportPatiently(
        "The override was not cleared",
        () ->
            helm.clear(subject, here)
                .thenApply(_ -> new JsonObject().put("cleared", KeyText.of(subject.name()))));
  }

  private static Consumer<Exchange> checked(Consumer<Exchange> handler) {
    return exchange -> {
      try {
        handler.accept(exchange);
      } catch (IllegalArgumentException invalid) {
        exchange.text(400, "That cannot be ordered: " + invalid.getMessage());
      }
    };
  }

  private static String required(Exchange exchange, String name) {
    return present(name, exchange.parameter(name, ABSENT));
  }

  private static String present(String name, String value) {
    require(!value.equals(ABSENT), "the parameter '" + name + "' is missing");
    return value;
  }

  private static boolean flag(Exchange exchange, String name) {
    String value = exchange.parameter(name, "false");
    require(value.matches("true|false"), "the parameter '" + name + "' must be true or false");
    return value.equals("true");
  }

  private static Duration life(Exchange exchange, Duration otherwise) {
    String millis = exchange.parameter("for", "");
    require(millis.matches("\\d{0,18}"), "the parameter 'for' must be in milliseconds");
    return millis.isEmpty() ? otherwise : Duration.ofMillis(Long.parseLong(millis));
  }

  private static JsonObject describe(Rollout rollout) {
    return signed(
        rollout.order(),
        new JsonObject()
            .put("prefix", KeyText.of(rollout.order().subject().name()))
            .put("mode", rollout.mode().toString())
            .put("source", rollout.own() ? "node" : "directory"));
  }

  private static JsonObject describePin(Order pin) {
    return signed(
        pin,
        new JsonObject().put("key", KeyText.of(pin.subject().name())).put("pinned", pin.pinned()));
  }

  private static JsonObject signed(Order order, JsonObject json) {
    return json.put("setBy", KeyText.of(order.setBy()))
        .put("expiresAt", order.expiresAt() == Order.NEVER ? null : order.expiresAt());
  }
}
