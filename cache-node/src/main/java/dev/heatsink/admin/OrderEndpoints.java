package dev.heatsink.admin;

import static dev.heatsink.admin.Routes.Kind.ORDER;

import dev.heatsink.tier.Listing;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import java.util.List;

/** Salts and folds keys, and drains nodes. */
final class OrderEndpoints {
  private final NodeStatus node;

  OrderEndpoints(NodeStatus node) {
    this.node = node;
  }

  void addTo(Routes routes) {
    routes.add(ORDER, "/api/salt", this::salt);
    routes.add(ORDER, "/api/fold", this::fold);
    routes.add(ORDER, "/api/drain", this::drain);
  }

  private void salt(Exchange exchange) {
    String asked = exchange.parameter("ways", "0");
    int ways = asked.matches("\\d{1,4}") ? Integer.parseInt(asked) : -1;
    exchange.reportPatiently(
        "The key cannot be salted",
        () ->
            node.saltKeeper()
                .salt(exchange.key("key", ""), ways)
                .thenApply(salt -> new JsonObject().put("ways", salt.ways())));
  }

  private void fold(Exchange exchange) {
    exchange.reportPatiently(
        "The key cannot be folded",
        () ->
            node.saltKeeper()
                .fold(exchange.key("key", ""))
                .thenApply(was -> new JsonObject().put("wasSalted", was)));
  }

  private void drain(Exchange exchange) {
    List<Listing> named = node.tier().find(exchange.parameter("node", ""));
    switch (named.size()) {
      case 0 -> exchange.text(404, "No node of this tier has that address or id");
      case 1 -> drain(exchange, named.getFirst());
      default -> exchange.text(409, "Several nodes match; give more of the id");
    }
  }

  private void drain(Exchange exchange, Listing member) {
    JsonObject accepted =
        new JsonObject()
            .put("id", member.id())
            .put("address", member.address())
            .put("self", member.id().equals(node.tier().status().self()));
    Future.fromCompletionStage(node.tier().drain(member), Vertx.currentContext())
        .onSuccess(problem -> {
          if (problem == null) {
            exchange.json(202, accepted);
          } else {
            exchange.text(503, "The directory cannot be changed: " + problem);
          }
        });
  }
}
