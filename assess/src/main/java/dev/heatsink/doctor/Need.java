package dev.heatsink.doctor;

import dev.heatsink.origin.Housekeeping;
import java.util.List;

/** Commands that one of the two users must be allowed, on some keys. */
record Need(User user, Keys keys, List<String> commands) {
  /** The user in the origin's URI, or the one that an application logs in as. */
  enum User {
    NODE,
    CLIENT
  }

  /**
   * Keys as an ACL names them, and one of them to probe.
   *
   * @param start how they begin, or the whole of the only one if {@code exact}
   */
  record Scope(String start, boolean exact) {
    String rule() {
      return "~" + start.replaceAll("[*?\\[\\]\\\\]", "\\\\$0") + (exact ? "" : "*");
    }

    String probeKey(String nonce) {
      return exact ? start : start + nonce;
    }

    boolean liesWithin(Scope other) {
      return !equals(other) && !other.exact && start.startsWith(other.start);
    }
  }

  /** Which keys the commands are used on. */
  enum Keys {
    NONE,
    APPLICATION,
    RESERVED,
    DIRECTORY_KEY,
    WAIT_MARK;

    List<Scope> scopes(List<String> prefixes) {
      return switch (this) {
        case NONE -> List.of();
        case APPLICATION -> prefixes.stream().map(prefix -> new Scope(prefix, false)).toList();
        case RESERVED -> List.of(new Scope(Housekeeping.RESERVED, false));
        case DIRECTORY_KEY -> List.of(new Scope(Housekeeping.DIRECTORY_KEY, true));
        case WAIT_MARK -> List.of(new Scope(Housekeeping.RESERVED + "wait", false));
      };
    }
  }

  static Need node(Keys keys, String commands) {
    return new Need(User.NODE, keys, List.of(commands.split(" ")));
  }

  static Need client(Keys keys, String commands) {
    return new Need(User.CLIENT, keys, List.of(commands.split(" ")));
  }
}
