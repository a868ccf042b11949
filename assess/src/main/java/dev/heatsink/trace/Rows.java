package dev.heatsink.trace;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The rows of a trace in one format. */
interface Rows {
  /** A row makes no sense. The message does not quote it, since it may hold a secret. */
  final class Malformed extends Exception {
    Malformed(String cause) {
      super(cause, null, false, false);
    }
  }

  /** Moves to the next row, or returns false at the end. */
  boolean advance() throws IOException;

  /** Returns the current row's request, or null for a row such as a header or a blank one. */
  @Nullable Request request() throws Malformed;

  /** Returns the line on which the current row ends. */
  long line();
}
