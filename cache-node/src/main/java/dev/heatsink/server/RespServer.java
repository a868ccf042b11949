package dev.heatsink.server;

import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.handler.ssl.SslContext;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.internal.ContextInternal;
import io.vertx.core.internal.net.NetSocketInternal;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.NetServerOptions;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.impl.ConnectionBase;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Listens for clients. This is the one class that uses Vert.x's internal API, which alone gives the
 * channel of a socket and the loop of a context.
 */
public final class RespServer {
  private final NetServer server;
  private final @Nullable Supplier<SslContext> tls;
  private final Function<Connection, ConnectionHandler> handlers;

  /** Only the loop writes it. */
  private volatile int connections;

  private RespServer(
      Vertx vertx,
      @Nullable Supplier<SslContext> tls,
      Function<Connection, ConnectionHandler> handlers) {
    this.tls = tls;
    this.handlers = handlers;
    server =
        vertx.createNetServer(new NetServerOptions().setTcpNoDelay(true).setTcpKeepAlive(true));
  }

  /**
   * Serves connections on the calling verticle's loop, until that verticle is undeployed. Verticles
   * that listen on the same address take turns; to share a free port, they pass the same negative
   * number.
   */
  public static Future<RespServer> listen(
      Vertx vertx, String host, int port, Function<Connection, ConnectionHandler> handlers) {
    return listen(vertx, host, port, null, handlers);
  }

  /** Listens for TLS alone if {@code tls} is given, and asks it anew for each connection. */
  public static Future<RespServer> listen(
      Vertx vertx,
      String host,
      int port,
      @Nullable Supplier<SslContext> tls,
      Function<Connection, ConnectionHandler> handlers) {
    RespServer made = new RespServer(vertx, tls, handlers);
    return made.server.connectHandler(made::accept).listen(port, host).map(made);
  }

  public int port() {
    return server.actualPort();
  }

  public boolean hasClients() {
    return connections > 0;
  }

  /**
   * Stops accepting, and closes each connection when it has nothing in flight, or at the limit.
   * Completes when all are closed.
   */
  public Future<Void> shutDown(Duration limit) {
    return server.shutdown(limit);
  }

  public static EventLoop loopOf(Context context) {
    return ((ContextInternal) context).nettyEventLoop();
  }

  /** Closes at once. Vert.x's own close waits until the peer has read all that it was sent. */
  @SuppressWarnings("FutureReturnValueIgnored") // nobody waits for a close
  public static void abort(HttpConnection connection) {
    ((ConnectionBase) connection).channelHandlerContext().close();
  }

  @SuppressWarnings("NonAtomicVolatileUpdate")
  private void accept(NetSocket socket) {
    connections++;
    Channel channel = ((NetSocketInternal) socket).channelHandlerContext().channel();
    channel.pipeline().addFirst(new FirstLine());
    if (tls != null) {
      channel.pipeline().addFirst(tls.get().newHandler(channel.alloc()), new TlsFailures());
    }
    Connection connection = Connection.serve(channel, handlers);
    socket.shutdownHandler(connection::closeWhenIdle).closeHandler(_ -> connections--);
  }
}
