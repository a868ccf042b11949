package dev.heatsink.admin;

import static dev.heatsink.admin.Routes.Kind.ORDER;
import static dev.heatsink.admin.Routes.Kind.PRIVATE;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.heatsink.move.MoveOrder;
import dev.heatsink.move.Moves;
import dev.heatsink.rules.Enrolment;
import dev.heatsink.rules.Move;
import dev.heatsink.rules.Rule;
import dev.heatsink.rules.RuleException;
import dev.heatsink.rules.RuleKeeper;
import dev.heatsink.rules.Rules;
import dev.heatsink.rules.Span;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Shows and changes the rules, and takes orders to move keys. */
final class RuleEndpoints {
  private final RuleKeeper keeper;
  private final Moves moves;

  RuleEndpoints(NodeStatus node) {
    keeper = node.rules();
    moves = node.moves();
  }

  void addTo(Routes routes) {
    routes.add(PRIVATE, "/api/rules", this::list);
    routes.add(ORDER, "/api/rule", this::change);
    routes.add(ORDER, "/api/move", this::move);
  }

  private void list(Exchange exchange) {
    Future<Map<String, String>> fields =
        keeper.rules().moves().isEmpty()
            ? Future.succeededFuture(Map.of())
            : Future.fromCompletionStage(keeper.arbiter().fields(), Vertx.currentContext());
    fields
        .timeout(1, TimeUnit.SECONDS)
        .otherwise(Map.of())
        .onSuccess(found -> exchange.json(200, json(keeper.rules(), found)));
  }

  private void change(Exchange exchange) {
    exchange.report(
        "The rule cannot be changed",
        keeper
            .change(rules ->
                exchange.isSet("remove")
                    ? rules.withoutRule(keys(exchange))
                    : rules.withRule(
                        keys(exchange),
                        exchange.parameter("group", ""),
                        exchange.parameter("owner", "")))
            .thenApply(version -> new JsonObject().put("version", version)));
  }

  private void move(Exchange exchange) {
    exchange.report(
        "The order is refused",
        completedFuture(exchange)
            .thenApply(RuleEndpoints::order)
            .thenApply(order -> new JsonObject().put("attempt", moves.start(order))));
  }

  private static MoveOrder order(Exchange exchange) {
    String rate = exchange.parameter("rate", "");
    return new MoveOrder(
        Arrays.stream(MoveOrder.Action.values())
            .filter(action -> action.name().equalsIgnoreCase(exchange.parameter("action", "")))
            .findAny()
            .orElseThrow(() ->
                new RuleException("action must be move, assign, back, revert, finish or abort")),
        keys(exchange),
        exchange.parameter("to", ""),
        exchange.parameter("owner", ""),
        rate.isEmpty()
            ? OptionalInt.empty()
            : OptionalInt.of(rate.matches("\\d{1,9}") ? Integer.parseInt(rate) : 0),
        exchange.isSet("force"));
  }

  private static Span keys(Exchange exchange) {
    String prefix = exchange.key("prefix", "");
    return prefix.isEmpty()
        ? new Span(exchange.key("from", ""), exchange.key("until", ""))
        : Span.ofPrefix(prefix);
  }

  private JsonObject json(Rules rules, Map<String, String> fields) {
    List<JsonObject> nodes =
        Enrolment.in(rules.underWay() == null ? Map.of() : fields).values().stream()
            .sorted(Comparator.comparing(Enrolment::address))
            .map(node ->
                new JsonObject().put("address", node.address()).put("version", node.confirmed()))
            .toList();
    return new JsonObject()
        .put("version", keeper.version())
        .put("problem", keeper.problem())
        .put(
            "rules",
            rules.rules().stream()
                .sorted(Comparator.comparing(rule -> rule.keys().from()))
                .map(RuleEndpoints::json)
                .toList())
        .put("moves", rules.moves().stream().map(move -> json(move, fields)).toList())
        .put("nodes", nodes)
        .put("attempt", moves.lastAttempt());
  }

  private static JsonObject json(Rule rule) {
    return new JsonObject()
        .put("keys", text(rule.keys()))
        .put("origin", unlessEmpty(rule.origin()))
        .put("group", unlessEmpty(rule.group()))
        .put("owner", KeyText.of(rule.owner()));
  }

  private JsonObject json(Move move, Map<String, String> fields) {
    return new JsonObject()
        .put("keys", text(move.keys()))
        .put("from", move.from())
        .put("to", move.to())
        .put("phase", move.phase().name().toLowerCase(Locale.ROOT))
        .put("lastStrayKey", unlessEmpty(KeyText.of(moves.lastStrayKey(move))))
        .mergeIn(moves.describe(move, fields));
  }

  private static String text(Span keys) {
    return keys.isPrefix()
        ? KeyText.of(keys.from()) + "*"
        : "[" + KeyText.of(keys.from()) + ", " + KeyText.of(keys.until()) + ")";
  }

  private static @Nullable String unlessEmpty(String text) {
    return text.isEmpty() ? null : text;
  }
}
