package dev.heatsink.admin;

import static dev.heatsink.core.link.Checks.require;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.security.MessageDigest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who may use the admin port. Once there is a token, loopback earns no trust, since a proxy or a
 * forwarded port makes anyone look local. Without one, what names keys or changes state is only for
 * programs on this machine. Web pages of other origins get nothing. It is immutable.
 */
public final class AdminAccess {
  /** A page cannot add a header to a request for another origin. */
  private static final String ORDER_HEADER = "X-Heatsink-Admin";

  private static final String SCHEME = "Bearer ";

  record Refusal(int status, String reason) {}

  private final @Nullable String token;
  private final List<String> hosts;

  /**
   * Takes the token, if any, and the names that the port has besides {@code localhost}.
   *
   * @throws IllegalArgumentException if the token could not travel in a header
   */
  public AdminAccess(@Nullable String token, List<String> hosts) {
    this.token = token == null ? null : checkToken(token);
    this.hosts = hosts.stream().map(Requester::withoutPort).toList();
  }

  /** Returns a sound token, or throws {@link IllegalArgumentException} without quoting it. */
  public static String checkToken(String token) {
    require(
        token.matches("[!-~]{1,1024}"),
        "admin-token must be 1 to 1,024 printable ASCII characters, without spaces");
    return token;
  }

  /** Returns the token, if any, with which the node also asks other nodes. */
  public @Nullable String token() {
    return token;
  }

  /** Returns why the requester may not use a path of this kind, or null if it may. */
  @Nullable Refusal judge(Routes.Kind kind, Requester requester) {
    if (kind == Routes.Kind.ORDER && requester.headers().contains("Origin")) {
      return forbidden("it must not come from a web page");
    }
    if (hasToken(requester)) {
      return null;
    }
    if (kind == Routes.Kind.OPEN) {
      return judgePage(requester, requester.opensTab());
    }
    if (token != null) {
      return new Refusal(
          401,
          "it needs the node's admin token, which is missing or wrong (--admin-token-file, or Authorization: Bearer)");
    }
    if (!requester.isOnLoopback() || requester.isProxy()) {
      return forbidden(
          "it must come from the node's own machine, over loopback and through no proxy, unless"
              + " the node has an --admin-token");
    }
    if (!requester.asksForLoopback()) {
      return forbidden(
          "its Host must be localhost or a loopback address, unless the node has an --admin-token");
    }
    if (kind == Routes.Kind.ORDER && !requester.headers().contains(ORDER_HEADER)) {
      return forbidden("it must have the header " + ORDER_HEADER);
    }
    return judgePage(requester, false);
  }

  // Stops DNS rebinding: a page whose name was made to resolve to loopback still sends that name as
  // its Host.
  private @Nullable Refusal judgePage(Requester requester, boolean mayBeForeign) {
    if (requester.isOnLoopback() && !requester.needsNoDns() && !hosts.contains(requester.host())) {
      return forbidden("its Host must be localhost, an address, or a name given in --admin-host");
    }
    return requester.isForeignPage() && !mayBeForeign
        ? forbidden("it must not come from another site's web page")
        : null;
  }

  // The given token goes first: isEqual's time depends only on the length of its first argument,
  // and so tells nothing about the real token.
  private boolean hasToken(Requester requester) {
    String given = requester.header("Authorization");
    return token != null
        && given.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
        && MessageDigest.isEqual(
            given.substring(SCHEME.length()).strip().getBytes(ISO_8859_1),
            token.getBytes(ISO_8859_1));
  }

  private static Refusal forbidden(String reason) {
    return new Refusal(403, reason);
  }
}
