package dev.heatsink.tier;

import dev.heatsink.core.link.Failures;
import dev.heatsink.core.link.LinkException;
import dev.heatsink.core.resp.Reply;
import java.util.regex.Pattern;

/** The directory cannot be used just now. The message says why, and is safe to print. */
final class DirectoryException extends RuntimeException {
  private static final int MAX_QUOTED_CHARS = 200;

  /** Inside a script, the lack of a right is an ordinary error, in words that vary by version. */
  private static final Pattern DENIAL =
      Pattern.compile("NOAUTH|NOPERM|ERR ACL failure|ERR The user executing the script");

  private final boolean denial;

  DirectoryException(String reason) {
    this(reason, false);
  }

  private DirectoryException(String reason, boolean denial) {
    super(reason.replaceAll("[^ -~]", "?"), null, false, false);
    this.denial = denial;
  }

  static DirectoryException refused(Reply error) {
    String text = error.text();
    boolean denial = DENIAL.matcher(text).lookingAt();
    return new DirectoryException(
        "the origin says "
            + text.substring(0, Math.min(text.length(), MAX_QUOTED_CHARS))
            + (denial ? " (give --origin a user with the rights that the directory needs)" : ""),
        denial);
  }

  static DirectoryException from(Throwable failure) {
    Throwable cause = Failures.unwrap(failure);
    if (cause instanceof DirectoryException known) {
      return known;
    }
    if (cause instanceof LinkException refused && refused.isDenial()) {
      return refused(refused.reply());
    }
    return new DirectoryException(
        cause instanceof LinkException lost
            ? "the origin cannot be reached: " + lost.reason()
            : String.valueOf(cause));
  }

  String reason() {
    return String.valueOf(getMessage());
  }

  /** Returns whether it will last until somebody grants a right. */
  boolean isDenial() {
    return denial;
  }
}
