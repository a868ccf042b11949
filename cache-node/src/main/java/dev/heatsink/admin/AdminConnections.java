package dev.heatsink.admin;

import dev.heatsink.server.RespServer;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpConnection;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Bounds the admin port's connections in number and in time. Only a whole request counts as
 * activity, so a trickle of bytes keeps nothing open. The admin loop owns it.
 */
final class AdminConnections {
  private final Vertx vertx;
  private final int most;
  private final Duration patience;

  /** Each connection's timer, the longest idle first. */
  private final Map<HttpConnection, Long> timers = new LinkedHashMap<>();

  AdminConnections(Vertx vertx, int most, Duration patience) {
    this.vertx = vertx;
    this.most = most;
    this.patience = patience;
  }

  /** The newcomer is let in at the idlest one's cost, or idlers could lock a health check out. */
  void onOpened(HttpConnection connection) {
    if (timers.size() >= most) {
      close(timers.keySet().iterator().next());
    }
    connection.closeHandler(_ -> forget(connection));
    onRequest(connection);
  }

  void onRequest(HttpConnection connection) {
    forget(connection);
    timers.put(connection, vertx.setTimer(patience.toMillis(), _ -> close(connection)));
  }

  /** Does not wait for a caller to read what it was sent. */
  void close(HttpConnection connection) {
    forget(connection);
    RespServer.abort(connection);
  }

  private void forget(HttpConnection connection) {
    Long timer = timers.remove(connection);
    if (timer != null) {
      vertx.cancelTimer(timer);
    }
  }
}
