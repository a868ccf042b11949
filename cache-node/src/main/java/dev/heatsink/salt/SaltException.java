package dev.heatsink.salt;

import dev.heatsink.core.link.Failures;
import dev.heatsink.core.link.LinkException;
import dev.heatsink.core.resp.Reply;
import java.util.stream.Stream;

/** A step of the protocol was refused. The message may be the origin's own error. */
public final class SaltException extends RuntimeException {
  SaltException(String message) {
    super(message, null, false, false);
  }

  /** Returns the error for a client whose command waited for work that failed. */
  public static Reply refusalFor(Throwable failure) {
    String reason = Failures.describe(failure);
    if (!(failure.getCause() instanceof SaltException)) {
      return LinkException.unreachable(reason).reply();
    }
    return Reply.error(
        reason.matches("(BUSY|LOADING|MASTERDOWN|CLUSTERDOWN|OOM) .*")
            ? reason
            : "ERR Heatsink cannot settle a salted key (" + reason + "); nothing was sent");
  }

  /** Returns whether the node's user has no business with salts. */
  static boolean isDenial(Throwable failure) {
    return Stream.of("NOAUTH", "NOPERM", "WRONGPASS", "ERR unknown command")
        .anyMatch(Failures.describe(failure)::startsWith);
  }
}
