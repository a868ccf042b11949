package dev.heatsink.salt;

import dev.heatsink.core.link.LinkException;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;

/** A step of the protocol was refused. The message may be the origin's own error. */
public final class SaltException extends RuntimeException {
  SaltException(String message) {
    super(message, null, false, false);
  }

  /** Returns why a future of this package failed. */
  public static String reasonOf(Throwable failure) {
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
    return cause instanceof SaltException refusal
        ? String.valueOf(refusal.getMessage())
        : LinkException.from(failure).reason();
  }

  /** Returns whether the node's user has no business with salts. */
  static boolean isDenial(Throwable failure) {
    return Stream.of("NOAUTH", "NOPERM", "WRONGPASS").anyMatch(reasonOf(failure)::startsWith);
  }
}
