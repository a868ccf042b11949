package dev.heatsink.core.link;

import java.net.ConnectException;
import java.util.Objects;

/** Puts a network failure into words. */
final class Failures {
  private Failures() {}

  /** Returns the message of the root cause, the only one that says what happened. */
  static String describe(Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    if (root instanceof ConnectException && String.valueOf(root.getMessage()).contains("(-111)")) {
      return "connection refused"; // the native transport gives only an errno
    }
    return Objects.requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
  }
}
