package dev.heatsink.client;

import dev.heatsink.core.resp.Reply;
import org.jspecify.annotations.Nullable;

/** What an error that a node has made itself says of its command. The last words decide. */
enum NodeError {
  /** No error, or a plain refusal. */
  NONE,
  NOT_SENT,
  MAY_HAVE_RUN,
  /** It has run, but no node would pass its reply on. */
  REPLY_DROPPED;

  static NodeError of(@Nullable Reply reply) {
    if (reply == null || !(reply.isError("ERR Heatsink") || reply.isError("TRYAGAIN Heatsink"))) {
      return NONE;
    }
    String text = reply.text();
    if (text.endsWith("nothing was sent")) {
      return NOT_SENT;
    }
    if (text.endsWith("it may have run in part") || text.endsWith("may or may not have run")) {
      return MAY_HAVE_RUN;
    }
    return text.endsWith("the command has run") ? REPLY_DROPPED : NONE;
  }

  /** Returns whether another node might do better. */
  boolean isLocal() {
    return this == NOT_SENT || this == MAY_HAVE_RUN;
  }
}
