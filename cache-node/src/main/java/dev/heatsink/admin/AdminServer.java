package dev.heatsink.admin;

import dev.heatsink.heat.HotKey;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Serves the admin port on the calling verticle's loop. */
public final class AdminServer {
  private static final String TEXT = "text/plain; charset=utf-8";
  private static final String PATHS = "/health/live\n/health/ready\n/api/hot-keys\n/metrics\n";

  private final NodeStatus node;
  private final Metrics metrics;

  private AdminServer(NodeStatus node) {
    this.node = node;
    this.metrics = new Metrics(node);
  }

  /** Listens until the verticle is undeployed, and gives the port. */
  public static Future<Integer> listen(Vertx vertx, String host, int port, NodeStatus node) {
    return vertx
        .createHttpServer()
        .requestHandler(new AdminServer(node)::handle)
        .listen(port, host)
        .map(HttpServer::actualPort);
  }

  private void handle(HttpServerRequest request) {
    if (!HttpMethod.GET.equals(request.method()) && !HttpMethod.HEAD.equals(request.method())) {
      request.response().putHeader("Allow", "GET, HEAD");
      respond(request, 405, TEXT, "Only GET and HEAD are served\n");
      return;
    }
    switch (String.valueOf(request.path())) {
      case "/" -> respond(request, 200, TEXT, PATHS);
      case "/health/live" -> respond(request, 200, TEXT, "live\n");
      case "/health/ready" -> {
        String problem = node.problem();
        respond(request, problem == null ? 200 : 503, TEXT, readiness(problem));
      }
      case "/metrics" ->
          respond(request, 200, "text/plain; version=0.0.4; charset=utf-8", metrics.scrape());
      case "/api/hot-keys" ->
          node.hotKeys()
              .onSuccess(keys -> respond(request, 200, "application/json", json(keys)))
              .onFailure(failure -> respond(request, 503, TEXT, "The node is stopping\n"));
      default -> respond(request, 404, TEXT, "Not found. This port serves:\n" + PATHS);
    }
  }

  private static String readiness(@Nullable String problem) {
    return problem == null ? "ready\n" : "not ready: " + problem + "\n";
  }

  private static String json(List<HotKey> keys) {
    JsonArray array = new JsonArray();
    for (HotKey key : keys) {
      array.add(
          new JsonObject()
              .put("key", KeyText.of(key.key().bytes()))
              .put("readsPerSecond", Math.round(key.readsPerSecond()))
              .put("writesPerSecond", Math.round(key.writesPerSecond()))
              .put("bytesPerSecond", Math.round(key.bytesPerSecond()))
              .put("treatment", key.treatment().name().toLowerCase(Locale.ROOT)));
    }
    return array.encode() + "\n";
  }

  private static void respond(HttpServerRequest request, int status, String type, String body) {
    request
        .response()
        .setStatusCode(status)
        .putHeader("Content-Type", type)
        .putHeader("X-Content-Type-Options", "nosniff")
        .putHeader("Cache-Control", "no-store")
        .end(body);
  }
}
