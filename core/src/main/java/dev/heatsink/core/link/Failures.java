package dev.heatsink.core.link;

import java.net.ConnectException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Gets at what a failure really is. */
public final class Failures {
  private Failures() {}

  /** Returns what a future failed with, without the wrapper that its dependents add. */
  public static Throwable unwrap(Throwable failure) {
    Throwable cause = failure.getCause();
    return failure instanceof CompletionException && cause != null ? cause : failure;
  }

  /** Returns whether a link could not be made, or has been closed since. */
  public static boolean isOver(CompletableFuture<Link> link) {
    return link.isCompletedExceptionally() || (link.isDone() && !link.join().isOpen());
  }

  /** Returns the message of the root cause, the only one that says what happened. */
  public static String describe(Throwable failure) {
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
