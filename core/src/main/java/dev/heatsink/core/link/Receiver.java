package dev.heatsink.core.link;

import dev.heatsink.core.resp.Reply;

/** Gets a link's reply to a command. If the link is lost first, it gets nothing. */
@FunctionalInterface
public interface Receiver {
  /** For commands whose reply says nothing of use. */
  Receiver NOBODY = (_, _) -> {};

  /** Takes a reply, which holds only during this call. */
  void onReply(long position, Reply reply);
}
