package dev.heatsink.limit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toUnmodifiableMap;

import dev.heatsink.core.copy.Prefixes;
import java.util.Map;
import java.util.function.BiFunction;

/** Whom a limit is for: one of the origin's users, or the keys with a prefix. */
public record Tenant(boolean isUser, String name) {
  /** Throws {@link IllegalArgumentException} for a name that cannot be meant. */
  public Tenant {
    if (isUser && name.isEmpty()) {
      throw new IllegalArgumentException("a user needs a name, such as @default");
    }
    if (!isUser && name.endsWith("*")) {
      throw new IllegalArgumentException("a prefix is no pattern: leave out the *");
    }
  }

  /** Reads {@code @USER} or a prefix, in which a leading {@code @} is doubled. */
  public static Tenant parse(String text) {
    return new Tenant(text.startsWith("@") && !text.startsWith("@@"), text.replaceFirst("^@", ""));
  }

  static <T> Prefixes<T> byPrefix(Map<Tenant, Long> limits, BiFunction<Tenant, Long, T> make) {
    return Prefixes.ofBytes(byName(limits, false, make));
  }

  /** The names have one char for each byte, as in a login. */
  static <T> Map<String, T> byUser(Map<Tenant, Long> limits, BiFunction<Tenant, Long, T> make) {
    return byName(limits, true, make);
  }

  private static <T> Map<String, T> byName(
      Map<Tenant, Long> limits, boolean users, BiFunction<Tenant, Long, T> make) {
    return limits.entrySet().stream()
        .filter(limit -> limit.getKey().isUser == users)
        .collect(
            toUnmodifiableMap(
                limit -> new String(limit.getKey().name.getBytes(UTF_8), ISO_8859_1),
                limit -> make.apply(limit.getKey(), limit.getValue())));
  }

  /** Returns words that are safe in an error reply. */
  @Override
  public String toString() {
    return (isUser ? "the user '" : "the prefix '") + name.replaceAll("[^ -~]", "?") + "'";
  }
}
