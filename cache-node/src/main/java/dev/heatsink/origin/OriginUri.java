package dev.heatsink.origin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heatsink.core.link.Address;
import io.lettuce.core.RedisURI;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How to find the origin. Its errors never quote the URI, which may hold a password.
 *
 * @param seeds one server, or the sentinels
 * @param sentinelName what the sentinels call the primary, if there are any
 * @param credentials a user and a password, with one char for each byte, or nothing
 */
public record OriginUri(
    RedisURI tls, List<Address> seeds, @Nullable String sentinelName, List<String> credentials) {
  private static final Set<String> SCHEMES =
      Set.of("redis", "rediss", "redis-sentinel", "rediss-sentinel");
  private static final String FORM =
      "the origin must be 'embedded' or redis://host:port (rediss:// for TLS), or else"
          + " redis-sentinel://host:port,host:port#name; a user and password go before the host,"
          + " with special characters %-encoded";

  public static OriginUri parse(String text) {
    URI uri;
    RedisURI parsed;
    try {
      uri = new URI(text);
      parsed = RedisURI.create(uri);
    } catch (URISyntaxException | RuntimeException malformed) {
      throw new IllegalArgumentException(FORM);
    }
    if (!SCHEMES.contains(uri.getScheme())) {
      throw new IllegalArgumentException(FORM);
    }
    boolean watched = uri.getScheme().endsWith("sentinel");
    // What follows a stray # or ? is most likely the rest of a password, and the "host" its start.
    String fragment = uri.getRawFragment();
    if (uri.getRawQuery() != null || (fragment != null && (!watched || fragment.contains("@")))) {
      throw new IllegalArgumentException(
          "the origin's URI takes no options; in a password, # ? and / must be %-encoded");
    }
    List<Address> seeds =
        (watched ? parsed.getSentinels() : List.of(parsed))
            .stream().map(OriginUri::addressOf).toList();
    if (uri.getHost() == null
        && (uri.getRawAuthority().matches(".*%[^@]*") // Lettuce would take a %40 for the @
            || !seeds.stream().allMatch(seed -> seed.host().matches("[\\w.-]+")))) {
      throw new IllegalArgumentException(FORM);
    }
    if (parsed.getDatabase() != 0) {
      throw new IllegalArgumentException(
          "the origin's URI cannot name a database: each client chooses its own, as with Redis");
    }
    return new OriginUri(
        parsed, seeds, watched ? parsed.getSentinelMasterId() : null, credentials(uri));
  }

  // Lettuce leaves the port in a host that java.net.URI rejects, such as one with an underscore.
  private static Address addressOf(RedisURI server) {
    return server.getHost().matches("[\\w.-]+:([1-5]?\\d{1,4}|6[0-4]\\d{3})")
        ? Address.parse(server.getHost(), "")
        : new Address(server.getHost(), server.getPort());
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
    String scheme = tls.isSsl() ? "rediss" : "redis";
    String servers = seeds.stream().map(Address::toString).collect(Collectors.joining(","));
    return sentinelName == null
        ? scheme + "://" + servers
        : scheme + "-sentinel://" + servers + "#" + sentinelName;
  }
}
