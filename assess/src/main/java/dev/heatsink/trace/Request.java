package dev.heatsink.trace;

import java.util.List;
import java.util.Locale;

/**
 * One row of a trace.
 *
 * @param words the command, with one char for each byte; from CSV, only its op and its key
 * @param client who sent it, as MONITOR says; empty from CSV
 * @param valueBytes may be {@link #UNKNOWN}, as may {@code timeMicros}
 * @param line where the row ends
 */
public record Request(
    List<String> words, String client, int database, int valueBytes, long timeMicros, long line) {
  /** Stands for a number that the trace does not give. */
  public static final int UNKNOWN = -1;

  /** Returns the command's name in lower case. */
  public String op() {
    return words.get(0).toLowerCase(Locale.ROOT);
  }

  /** Returns the first argument, which in CSV is always the key. */
  public String key() {
    return words.size() > 1 ? words.get(1) : "";
  }

  /** Returns whether all of the command's arguments were recorded. */
  public boolean isWhole() {
    return !client.isEmpty();
  }

  /** Returns whether a script ran it, inside the origin. */
  public boolean isScripted() {
    return client.equals("lua");
  }
}
