package dev.heatsink.server;

import io.netty.channel.EventLoop;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.internal.ContextInternal;
import io.vertx.core.internal.net.NetSocketInternal;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.NetServerOptions;
import java.util.function.Function;

/**
 * Listens for clients. This is the one class that uses Vert.x's internal API, which alone gives the
 * channel of a socket and the loop of a context.
 */
public final class RespServer {
  private RespServer() {}

  /**
   * Serves connections on the calling verticle's loop, until that verticle is undeployed. Verticles
   * that listen on the same address take turns; to share a free port, they pass -1.
   *
   * @return the port
   */
  public static Future<Integer> listen(
      Vertx vertx, String host, int port, Function<Connection, ConnectionHandler> handlers) {
    return vertx
        .createNetServer(new NetServerOptions().setTcpNoDelay(true).setTcpKeepAlive(true))
        .connectHandler(
            socket ->
                Connection.serve(
                    ((NetSocketInternal) socket).channelHandlerContext().channel(), handlers))
        .listen(port, host)
        .map(NetServer::actualPort);
  }

  public static EventLoop loopOf(Context context) {
    return ((ContextInternal) context).nettyEventLoop();
  }
}
