package dev.heatsink.client;

import static dev.heatsink.core.link.Checks.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heatsink.core.link.Address;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a client's URI says. No message quotes the URI, which may hold a password.
 *
 * @param credentials the arguments of AUTH, or none
 */
record Seeds(List<Address> addresses, boolean tls, List<String> credentials, int database) {
  private static final int DEFAULT_PORT = 6380;
  private static final String FORM =
      "the URI must be heatsink[s]://[[user]:password@]host[:port][,host[:port]...][/database]";
  private static final Pattern URI =
      Pattern.compile("heatsink(s)?://(?:(?:([^:]*):)?(.*)@)?([^@/]+)(?:/(\\d{1,9})?)?");
  private static final Pattern HOST =
      Pattern.compile("(?:\\[([\\p{XDigit}:.]+)]|([\\w.-]+))(?::(\\d{1,5}))?");

  static Seeds parse(String uri) {
    Matcher parts = URI.matcher(uri);
    require(parts.matches(), FORM);
    String user = Objects.requireNonNullElse(parts.group(2), "");
    return new Seeds(
        Arrays.stream(parts.group(4).split(",", -1)).map(Seeds::address).distinct().toList(),
        parts.group(1) != null,
        parts.group(3) == null ? List.of() : credentials(unescape(user), unescape(parts.group(3))),
        parts.group(5) == null ? 0 : Integer.parseInt(parts.group(5)));
  }

  static List<String> credentials(String user, String password) {
    return user.isEmpty() ? List.of(Wire.of(password)) : List.of(Wire.of(user), Wire.of(password));
  }

  private static Address address(String text) {
    Matcher parts = HOST.matcher(text);
    require(parts.matches(), FORM);
    int port = parts.group(3) == null ? DEFAULT_PORT : Integer.parseInt(parts.group(3));
    require(port > 0 && port <= 65_535, "a port must be from 1 to 65535");
    return new Address(Objects.requireNonNullElse(parts.group(1), parts.group(2)), port);
  }

  private static String unescape(String text) {
    try {
      return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException quotingThePassword) {
      throw new IllegalArgumentException("in a user or password, write % as %25");
    }
  }

  /** Leaves the credentials out. */
  @Override
  public String toString() {
    return addresses.toString();
  }
}
