package dev.heatsink.admin;

import io.netty.util.NetUtil;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/**
 * The admin port asks for no password, so it takes orders only from a program on this machine, and
 * not from a web page there. A page cannot add a header to a request for another site, and one
 * whose name was made to resolve to loopback gives itself away by that name.
 */
final class LocalRequests {
  static final String HEADER = "X-Heatsink-Admin";

  private LocalRequests() {}

  /** Returns why a request may change nothing, or null if it may. */
  static @Nullable String objection(HttpServerRequest request) {
    HostAndPort authority = request.authority();
    return objection(
        request.remoteAddress().hostAddress(),
        authority == null ? "" : authority.host(),
        request.headers().contains("Origin"),
        request.headers().contains(HEADER));
  }

  static @Nullable String objection(String peer, String host, boolean origin, boolean header) {
    if (!isLoopback(peer)) {
      return "it must come from the node's own machine, over loopback";
    }
    if (!host.equalsIgnoreCase("localhost") && !isLoopback(host)) {
      return "its Host must be localhost or a loopback address";
    }
    if (origin) {
      return "it must not come from a web page";
    }
    return header ? null : "it must have the header " + HEADER;
  }

  /** Takes only literal addresses, and looks no name up. */
  private static boolean isLoopback(String address) {
    InetAddress literal = NetUtil.createInetAddressFromIpAddressString(address);
    return literal != null && literal.isLoopbackAddress();
  }
}
