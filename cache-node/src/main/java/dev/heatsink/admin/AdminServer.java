package dev.heatsink.admin;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.List;

/** Serves the admin port on the calling verticle's loop. */
public final class AdminServer {
  private static final int MOST_CONNECTIONS = 256;
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /** Of the request line, and of the headers. */
  private static final int MOST_BYTES = 16 << 10;

  private final Routes routes;
  private final AdminAccess access;
  private final AdminConnections connections;

  AdminServer(Routes routes, AdminAccess access, AdminConnections connections) {
    this.routes = routes;
    this.access = access;
    this.connections = connections;
  }

  /** Listens until the verticle is undeployed, and gives the port. */
  public static Future<Integer> listen(
      Vertx vertx, String host, int port, AdminAccess access, NodeStatus node) {
    AdminConnections connections = new AdminConnections(vertx, MOST_CONNECTIONS, PATIENCE);
    return new AdminServer(Endpoints.of(node), access, connections).listen(vertx, host, port);
  }

  Future<Integer> listen(Vertx vertx, String host, int port) {
    return vertx
        .createHttpServer(
            new HttpServerOptions()
                .setHttp2ClearTextEnabled(false)
                .setMaxInitialLineLength(MOST_BYTES)
                .setMaxHeaderSize(MOST_BYTES))
        .exceptionHandler(_ -> {}) // Vert.x would log the line, and a token in it
        .connectionHandler(connections::onOpened)
        .requestHandler(this::admit)
        .listen(port, host)
        .map(HttpServer::actualPort);
  }

  private void admit(HttpServerRequest request) {
    if (request.response().writeQueueFull()) { // answers to a client that never reads would pile up
      connections.close(request.connection());
      return;
    }
    connections.onRequest(request.connection());
    request
        .response()
        .putHeader("Cross-Origin-Resource-Policy", "same-origin")
        .putHeader("X-Frame-Options", "DENY");
    Exchange exchange = new Exchange(request);
    Requester requester = new Requester(request.remoteAddress().hostAddress(), request.headers());
    if (requester.headers().contains("Transfer-Encoding")
        || !requester.header("Content-Length").matches("\\d{0,3}")) {
      request.response().endHandler(_ -> request.connection().close());
      exchange.text(413, "This port reads no body; parameters go in the URL");
    } else {
      route(exchange, requester);
    }
  }

  private void route(Exchange exchange, Requester requester) {
    HttpServerRequest request = exchange.request();
    Routes.Route route = routes.find(String.valueOf(request.path()));
    Routes.Kind kind = route == null ? Routes.Kind.OPEN : route.kind();
    List<String> methods = kind == Routes.Kind.ORDER ? List.of("POST") : List.of("GET", "HEAD");
    AdminAccess.Refusal refusal = access.judge(kind, requester);
    if (route != null && !methods.contains(request.method().name())) {
      request.response().putHeader("Allow", String.join(", ", methods));
      exchange.text(405, "This path takes only " + String.join(" and ", methods));
    } else if (refusal != null) {
      if (refusal.status() == 401) {
        request.response().putHeader("WWW-Authenticate", "Bearer");
      }
      exchange.text(refusal.status(), "The request is refused: " + refusal.reason());
    } else if (route == null) {
      exchange.text(404, "Not found. This port serves:\n" + routes.list());
    } else {
      route.handler().accept(exchange);
    }
  }
}
