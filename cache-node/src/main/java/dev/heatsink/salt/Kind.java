package dev.heatsink.salt;

import java.util.List;
import java.util.Locale;

/** The types of key that can be salted, by the names that TYPE gives them. */
public enum Kind {
  STRING,
  HASH,
  ZSET;

  String type() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns the command that adds to a field or member. A string has only the empty one. */
  List<String> add(String key, String field, String amount) {
    return switch (this) {
      case STRING -> List.of("INCRBY", key, amount);
      case HASH -> List.of("HINCRBY", key, field, amount);
      case ZSET -> List.of("ZINCRBY", key, amount, field);
    };
  }
}
