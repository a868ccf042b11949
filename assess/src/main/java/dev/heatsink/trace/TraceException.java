package dev.heatsink.trace;

/** A trace cannot be read. The message names the file, the line if there is one, and the cause. */
public final class TraceException extends IllegalArgumentException {
  public TraceException(String name, String cause) {
    super(name + ": " + cause);
  }

  public TraceException(String name, long line, String cause) {
    this(name + ", line " + line, cause);
  }
}
