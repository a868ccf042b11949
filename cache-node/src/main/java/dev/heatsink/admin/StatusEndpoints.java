package dev.heatsink.admin;

import static dev.heatsink.admin.Routes.Kind.OPEN;
import static dev.heatsink.admin.Routes.Kind.PRIVATE;

import dev.heatsink.heat.HotKey;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** Health, metrics, hot keys and the ring. */
final class StatusEndpoints {
  private static final long MAX_LOADS_MILLIS = 1000;

  private final NodeStatus node;
  private final Metrics metrics;

  StatusEndpoints(NodeStatus node) {
    this.node = node;
    this.metrics = new Metrics(node);
  }

  void addTo(Routes routes) {
    routes.add(OPEN, "/health/live", exchange -> exchange.text(200, "live"));
    routes.add(OPEN, "/health/ready", this::readiness);
    routes.add(OPEN, "/metrics", this::metrics);
    routes.add(OPEN, "/api/ring", this::ring);
    routes.add(PRIVATE, "/api/hot-keys", this::hotKeys);
  }

  private void readiness(Exchange exchange) {
    String problem = node.problem();
    exchange.text(problem == null ? 200 : 503, problem == null ? "ready" : "not ready: " + problem);
  }

  private void metrics(Exchange exchange) {
    exchange.respond(200, "text/plain; version=0.0.4; charset=utf-8").end(metrics.scrape());
  }

  private void ring(Exchange exchange) {
    Future.fromCompletionStage(node.tier().statusWithLoads(), Vertx.currentContext())
        .timeout(MAX_LOADS_MILLIS, TimeUnit.MILLISECONDS)
        .otherwise(slow -> node.tier().status())
        .onSuccess(ring -> exchange.json(200, RingJson.of(ring)));
  }

  private void hotKeys(Exchange exchange) {
    node.hotKeys()
        .onSuccess(keys -> exchange.json(200, keys.stream().map(this::json).toList()))
        .onFailure(failure -> exchange.text(503, "The node is stopping"));
  }

  private JsonObject json(HotKey key) {
    return new JsonObject()
        .put("key", KeyText.of(key.key().bytes()))
        .put("readsPerSecond", Math.round(key.readsPerSecond()))
        .put("writesPerSecond", Math.round(key.writesPerSecond()))
        .put("bytesPerSecond", Math.round(key.bytesPerSecond()))
        .put(
            "treatment",
            node.salts().lists(key.key())
                ? "salted"
                : key.treatment().name().toLowerCase(Locale.ROOT));
  }
}
