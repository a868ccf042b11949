package dev.heatsink.node;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.RedisURI;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Set;

/**
 * The address of a standalone origin. Its errors never quote the URI, which may hold a password.
 *
 * @param credentials a user and a password, with one char for each byte, or nothing
 */
record OriginUri(RedisURI address, List<String> credentials) {
  private static final String FORM =
      "the origin must be 'embedded' or redis://[[user]:password@]host[:port] (rediss:// for TLS)";

  static OriginUri parse(String text) {
    URI uri;
    try {
      uri = new URI(text);
    } catch (URISyntaxException malformed) {
      throw new IllegalArgumentException(FORM + ", with special characters %-encoded");
    }
    if (!Set.of("redis", "rediss").contains(String.valueOf(uri.getScheme()))) {
      throw new IllegalArgumentException(FORM);
    }
    RedisURI address;
    try {
      address = RedisURI.create(uri);
    } catch (RuntimeException malformed) {
      throw new IllegalArgumentException(FORM);
    }
    if (uri.getHost() == null && address.getHost().matches(".*[:@].*")) {
      throw new IllegalArgumentException(FORM + ", with special characters %-encoded");
    }
    if (address.getDatabase() != 0) {
      throw new IllegalArgumentException(
          "the origin's URI cannot name a database: each client chooses its own, as with Redis");
    }
    return new OriginUri(address, credentials(uri));
  }

  private static List<String> credentials(URI uri) {
    String authority = uri.getAuthority();
    int end = authority.lastIndexOf('@');
    if (end <= 0) {
      return List.of();
    }
    String userInfo = new String(authority.substring(0, end).getBytes(UTF_8), ISO_8859_1);
    int colon = userInfo.indexOf(':');
    return List.of(
        colon <= 0 ? "default" : userInfo.substring(0, colon), userInfo.substring(colon + 1));
  }

  /** Leaves the credentials out. */
  @Override
  public String toString() {
    return (address.isSsl() ? "rediss://" : "redis://")
        + address.getHost()
        + ":"
        + address.getPort();
  }
}
