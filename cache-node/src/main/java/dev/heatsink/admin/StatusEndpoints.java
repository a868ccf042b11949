package dev.heatsink.admin;

import static dev.heatsink.admin.Routes.Kind.OPEN;
import static dev.heatsink.admin.Routes.Kind.PRIVATE;

import dev.heatsink.heat.HotKey;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;

/** Health, metrics, hot keys and the tier. It is made on the admin loop. */
final class StatusEndpoints {
  private final NodeStatus node;
  private final Metrics metrics;
  private final TierEndpoints tier;

  StatusEndpoints(NodeStatus node) {
    Vertx vertx = Vertx.currentContext().owner();
    Recorder recorder = new Recorder(node);
    recorder.start(vertx);
    this.node = node;
    this.metrics = new Metrics(node, recorder);
    this.tier = new TierEndpoints(node, recorder, new Peers(vertx, node.adminToken()));
  }

  void addTo(Routes routes) {
    routes.add(OPEN, "/health/live", exchange -> exchange.text(200, "live"));
    routes.add(OPEN, "/health/ready", this::readiness);
    routes.add(node.metricsKeyLabels() ? PRIVATE : OPEN, "/metrics", this::metrics);
    routes.add(PRIVATE, "/api/hot-keys", this::hotKeys);
    tier.addTo(routes);
  }

  private void readiness(Exchange exchange) {
    String problem = node.problem();
    exchange.text(problem == null ? 200 : 503, problem == null ? "ready" : "not ready: " + problem);
  }

  private void metrics(Exchange exchange) {
    exchange.respond(200, "text/plain; version=0.0.4; charset=utf-8").end(metrics.scrape());
  }

  private void hotKeys(Exchange exchange) {
    node.hotKeys()
        .onSuccess(keys -> exchange.json(200, keys.stream().map(this::json).toList()))
        .onFailure(_ -> exchange.text(503, "The node is stopping"));
  }

  private JsonObject json(HotKey key) {
    return KeyJson.brief(key, Explanation.of(key, node));
  }
}
