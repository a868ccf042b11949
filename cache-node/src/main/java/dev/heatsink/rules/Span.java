package dev.heatsink.rules;

import static dev.heatsink.rules.RuleException.require;

/**
 * The keys from one up to another, in the order of their bytes. A prefix is such a span. Its
 * strings have one char for each byte.
 *
 * @param until the first key that is beyond it, or empty if none is
 */
public record Span(String from, String until) {
  private static final int MOST_BYTES = 256;
  private static final char HIGHEST = '\u00ff';

  public Span {
    require(
        !from.isEmpty() || !until.isEmpty(),
        "a prefix or a range must be given, and cannot be empty");
    require(until.isEmpty() || from.compareTo(until) < 0, "a range must end after it begins");
    require(
        Math.max(from.length(), until.length()) <= MOST_BYTES,
        "a prefix or a range's end has at most " + MOST_BYTES + " bytes");
  }

  public static Span ofPrefix(String prefix) {
    require(!prefix.endsWith("*"), "a prefix is no pattern: leave out the *");
    return new Span(prefix, after(prefix));
  }

  public boolean isPrefix() {
    return until.equals(after(from));
  }

  /** Returns the longest prefix that all its keys have. */
  public String commonPrefix() {
    String prefix = from;
    while (!prefix.isEmpty() && !new Span(prefix, after(prefix)).contains(this)) {
      prefix = prefix.substring(0, prefix.length() - 1);
    }
    return prefix;
  }

  /** Returns whether it has any of the keys from {@code low} to {@code high}, both included. */
  public boolean meets(String low, String high) {
    return from.compareTo(high) <= 0 && endsAfter(low);
  }

  boolean contains(String key) {
    return meets(key, key);
  }

  boolean contains(Span other) {
    return from.compareTo(other.from) <= 0
        && (until.isEmpty() || (!other.until.isEmpty() && other.until.compareTo(until) <= 0));
  }

  boolean overlaps(Span other) {
    return endsAfter(other.from) && other.endsAfter(from);
  }

  private boolean endsAfter(String key) {
    return until.isEmpty() || key.compareTo(until) < 0;
  }

  private static String after(String prefix) {
    int last = prefix.length() - 1;
    while (last >= 0 && prefix.charAt(last) == HIGHEST) {
      last--;
    }
    return last < 0 ? "" : prefix.substring(0, last) + (char) (prefix.charAt(last) + 1);
  }
}
