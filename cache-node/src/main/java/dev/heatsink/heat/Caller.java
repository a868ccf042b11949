package dev.heatsink.heat;

import dev.heatsink.core.link.Identity;

/**
 * Who sends a request. The names have one char for each byte, and may hold any bytes.
 *
 * @param client what it set with CLIENT SETNAME, or empty
 */
public record Caller(String user, String client, String host) {
  private static final int MAX_NAME_CHARS = 128;

  /** Takes the user's name from an identity that the origin has accepted, and no password. */
  public static Caller of(Identity identity, String client, String host) {
    return new Caller(shorten(identity.user()), shorten(client), host);
  }

  private static String shorten(String name) {
    return name.substring(0, Math.min(name.length(), MAX_NAME_CHARS));
  }
}
