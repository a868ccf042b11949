package dev.heatsink.admin;

import dev.heatsink.heat.HotKey;
import dev.heatsink.salt.SaltException;
import dev.heatsink.tier.Listing;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Serves the admin port on the calling verticle's loop. */
public final class AdminServer {
  private static final String TEXT = "text/plain; charset=utf-8";
  private static final String PATHS =
      "/health/live\n/health/ready\n/api/hot-keys\n/api/ring\n/metrics\n";
  private static final Set<String> ORDERS = Set.of("/api/drain", "/api/salt", "/api/fold");
  private static final String JSON = "application/json";
  private static final long MAX_LOADS_MILLIS = 1000;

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
    if (ORDERS.contains(String.valueOf(request.path()))) {
      takeOrder(request);
      return;
    }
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
              .onSuccess(keys -> respond(request, 200, JSON, json(keys)))
              .onFailure(failure -> respond(request, 503, TEXT, "The node is stopping\n"));
      case "/api/ring" -> ring(request);
      default -> respond(request, 404, TEXT, "Not found. This port serves:\n" + PATHS);
    }
  }

  private void ring(HttpServerRequest request) {
    Future.fromCompletionStage(node.tier().statusWithLoads(), Vertx.currentContext())
        .timeout(MAX_LOADS_MILLIS, TimeUnit.MILLISECONDS)
        .otherwise(slow -> node.tier().status())
        .onSuccess(ring -> respond(request, 200, JSON, RingJson.of(ring).encode() + "\n"));
  }

  private void takeOrder(HttpServerRequest request) {
    String objection = LocalRequests.objection(request);
    if (!HttpMethod.POST.equals(request.method())) {
      request.response().putHeader("Allow", "POST");
      respond(request, 405, TEXT, "Only POST is served\n");
    } else if (objection != null) {
      respond(request, 403, TEXT, "The request is refused: " + objection + "\n");
    } else if (request.path().equals("/api/salt")) {
      String asked = parameter(request, "ways", "0");
      int ways = asked.matches("\\d{1,4}") ? Integer.parseInt(asked) : -1;
      report(
          request,
          "salted",
          node.saltKeeper()
              .salt(parameter(request, "key", ""), ways)
              .thenApply(salt -> new JsonObject().put("ways", salt.ways())));
    } else if (request.path().equals("/api/fold")) {
      report(
          request,
          "folded",
          node.saltKeeper()
              .fold(parameter(request, "key", ""))
              .thenApply(was -> new JsonObject().put("wasSalted", was)));
    } else {
      List<Listing> named = node.tier().find(parameter(request, "node", ""));
      switch (named.size()) {
        case 0 -> respond(request, 404, TEXT, "No node of this tier has that address or id\n");
        case 1 -> drain(request, named.get(0));
        default -> respond(request, 409, TEXT, "Several nodes match; give more of the id\n");
      }
    }
  }

  private void drain(HttpServerRequest request, Listing member) {
    JsonObject accepted =
        new JsonObject()
            .put("id", member.id())
            .put("address", member.address())
            .put("self", member.id().equals(node.tier().status().self()));
    Future.fromCompletionStage(node.tier().drain(member), Vertx.currentContext())
        .onSuccess(
            problem -> {
              if (problem == null) {
                respond(request, 202, JSON, accepted.encode() + "\n");
              } else {
                respond(request, 503, TEXT, "The directory cannot be changed: " + problem + "\n");
              }
            });
  }

  private static void report(
      HttpServerRequest request, String what, CompletableFuture<JsonObject> work) {
    Future.fromCompletionStage(work, Vertx.currentContext())
        .onSuccess(result -> respond(request, 200, JSON, result.encode() + "\n"))
        .onFailure(
            failure ->
                respond(
                    request,
                    409,
                    TEXT,
                    "The key cannot be " + what + ": " + SaltException.reasonOf(failure) + "\n"));
  }

  /** Gives one char for each byte, as a key may be any bytes. */
  private static String parameter(HttpServerRequest request, String name, String otherwise) {
    try {
      return request.setParamsCharset("ISO-8859-1").getParam(name, otherwise);
    } catch (IllegalArgumentException badlyEncoded) {
      return "";
    }
  }

  private static String readiness(@Nullable String problem) {
    return problem == null ? "ready\n" : "not ready: " + problem + "\n";
  }

  private String json(List<HotKey> keys) {
    JsonArray array = new JsonArray();
    for (HotKey key : keys) {
      array.add(
          new JsonObject()
              .put("key", KeyText.of(key.key().bytes()))
              .put("readsPerSecond", Math.round(key.readsPerSecond()))
              .put("writesPerSecond", Math.round(key.writesPerSecond()))
              .put("bytesPerSecond", Math.round(key.bytesPerSecond()))
              .put(
                  "treatment",
                  node.salts().lists(key.key())
                      ? "salted"
                      : key.treatment().name().toLowerCase(Locale.ROOT)));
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
