package dev.heatsink.admin;

import io.netty.util.NetUtil;
import io.vertx.core.MultiMap;
import java.net.InetAddress;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a request tells of who has sent it.
 *
 * @param peer the address at the other end of the socket
 */
record Requester(String peer, MultiMap headers) {
  private static final List<String> PROXY_HEADERS =
      List.of("Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP");

  /** Returns the header's value, or nothing. */
  String header(String name) {
    return Objects.requireNonNullElse(headers.get(name), "");
  }

  /** Returns the name or address that it has asked for, or nothing. */
  String host() {
    return withoutPort(header("Host"));
  }

  boolean isOnLoopback() {
    return isLoopback(peer);
  }

  /** Returns whether it has asked for a host that no DNS server can have pointed here. */
  boolean needsNoDns() {
    return host().isEmpty() || asksForLoopback() || literal(host()) != null;
  }

  boolean asksForLoopback() {
    return isLoopback(host());
  }

  boolean isProxy() {
    return PROXY_HEADERS.stream().anyMatch(headers::contains);
  }

  /** Returns whether a page of another origin has sent it, even one on another port of ours. */
  boolean isForeignPage() {
    String site = header("Sec-Fetch-Site");
    if (!site.isEmpty()) {
      return !site.equals("same-origin") && !site.equals("none");
    }
    return headers.contains("Origin")
        && !header("Origin").replaceFirst("^https?://", "").equalsIgnoreCase(header("Host"));
  }

  /** Returns whether a link was followed, whose page cannot see what it leads to. */
  boolean opensTab() {
    return header("Sec-Fetch-Dest").equals("document");
  }

  static String withoutPort(String authority) {
    return authority.replaceFirst(":\\d*$", "").toLowerCase(Locale.ROOT);
  }

  static boolean isLoopback(String host) {
    InetAddress literal = literal(host);
    return literal == null ? host.equalsIgnoreCase("localhost") : literal.isLoopbackAddress();
  }

  /** Looks no name up. */
  private static @Nullable InetAddress literal(String address) {
    return NetUtil.createInetAddressFromIpAddressString(address);
  }
}
