package dev.heatsink.admin;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;

/** Serves the admin port on the calling verticle's loop. */
public final class AdminServer {
  private final Routes routes;

  private AdminServer(Routes routes) {
    this.routes = routes;
  }

  /** Listens until the verticle is undeployed, and gives the port. */
  public static Future<Integer> listen(Vertx vertx, String host, int port, NodeStatus node) {
    return vertx
        .createHttpServer()
        .requestHandler(new AdminServer(Endpoints.of(node))::handle)
        .listen(port, host)
        .map(HttpServer::actualPort);
  }

  private void handle(HttpServerRequest request) {
    Exchange exchange = new Exchange(request);
    Routes.Route route = routes.find(String.valueOf(request.path()));
    if (route == null) {
      exchange.text(404, "Not found. This port serves:\n" + routes.list());
      return;
    }
    boolean order = route.kind() == Routes.Kind.ORDER;
    List<String> methods = order ? List.of("POST") : List.of("GET", "HEAD");
    String objection = order ? LocalRequests.objection(request) : null;
    if (!methods.contains(request.method().name())) {
      request.response().putHeader("Allow", String.join(", ", methods));
      exchange.text(405, "This path takes only " + String.join(" and ", methods));
    } else if (objection != null) {
      exchange.text(403, "The request is refused: " + objection);
    } else {
      route.handler().accept(exchange);
    }
  }
}
