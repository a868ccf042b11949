package dev.heatsink.core.link;

import dev.heatsink.core.resp.Reply;

/** A link could not be made, or was lost. */
public final class LinkException extends RuntimeException {
  private final transient Reply reply;
  private final boolean unsent;

  /** Makes an exception whose {@code reply} is the error that clients get. */
  public LinkException(Reply reply) {
    this(reply, reply.text(), false);
  }

  private LinkException(Reply reply, String reason, boolean unsent) {
    super(reason, null, false, false);
    this.reply = reply.copy();
    this.unsent = unsent;
  }

  /** Returns the failure of a future that made a link. */
  public static LinkException from(Throwable failure) {
    Throwable cause = Failures.unwrap(failure);
    return cause instanceof LinkException known ? known : unreachable(Failures.describe(failure));
  }

  public static LinkException unreachable(String reason) {
    return new LinkException(
        Reply.error("ERR Heatsink cannot reach the origin (" + reason + "); nothing was sent"),
        reason,
        true);
  }

  /** Returns the failure of a command that was sent, and whose outcome is unknown. */
  public static LinkException lost(String reason) {
    return new LinkException(
        Reply.error(
            "ERR Heatsink lost its link to the origin ("
                + reason
                + "); the command may or may not have run"),
        reason,
        false);
  }

  /** Returns whether a future failed because its server was {@link #unreachable}. */
  public static boolean isUnsent(Throwable failure) {
    return Failures.unwrap(failure) instanceof LinkException link && link.unsent;
  }

  public String reason() {
    return String.valueOf(getMessage());
  }

  public Reply reply() {
    return reply;
  }

  /** Returns whether trying again is pointless until the client authenticates anew. */
  public boolean isDenial() {
    return reply.isError("NOAUTH") || reply.isError("WRONGPASS") || reply.isError("DENIED");
  }
}
