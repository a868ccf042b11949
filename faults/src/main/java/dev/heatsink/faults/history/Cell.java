package dev.heatsink.faults.history;

import java.util.Locale;

/**
 * One number in the origin: a string, or a field of a hash or a sorted set.
 *
 * @param key the kind's prefix, a hash tag, and a name
 * @param field empty for a string
 */
public record Cell(Kind kind, String key, String field) {
  /** What an absent register reads as. An absent counter or total reads as zero. */
  public static final long ABSENT = -1;

  /** How a cell is used, and so how it is judged. */
  public enum Kind {
    /** It is set to values that are never used twice. */
    REGISTER,
    /** A register that has a {@code max-staleness}. */
    STALE,
    /** Its increments are positive, and return the total. */
    COUNTER,
    /** A string that takes adds, and may be salted. So may the next two. */
    SUM,
    HASH,
    BOARD;

    public String prefix() {
      return name().toLowerCase(Locale.ROOT) + ":";
    }

    public boolean isTotal() {
      return this == SUM || this == HASH || this == BOARD;
    }

    public long absent() {
      return this == REGISTER || this == STALE ? ABSENT : 0;
    }
  }

  public static Cell of(Kind kind, String tag, String name, String field) {
    return new Cell(kind, kind.prefix() + "{" + tag + "}" + name, field);
  }

  /** Reads {@link #toString}. */
  static Cell parse(String text) {
    String[] parts = text.split("/", 2);
    Kind kind = Kind.valueOf(text.substring(0, text.indexOf(':')).toUpperCase(Locale.ROOT));
    return new Cell(kind, parts[0], parts.length > 1 ? parts[1] : "");
  }

  /** Returns the hash tag, which cells of one slot share. */
  public String tag() {
    return key.substring(key.indexOf('{') + 1, key.indexOf('}'));
  }

  @Override
  public String toString() {
    return field.isEmpty() ? key : key + "/" + field;
  }
}
