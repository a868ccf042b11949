package dev.heatsink.core.link;

/** Where a server listens. */
public record Address(String host, int port) {
  /** Reads {@code host:port} as Redis writes it: IPv6 without brackets, and maybe no host. */
  public static Address parse(String text, String hostIfMissing) {
    int colon = text.lastIndexOf(':');
    String host = text.substring(0, colon);
    return new Address(
        host.isEmpty() ? hostIfMissing : host, Integer.parseInt(text.substring(colon + 1)));
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
