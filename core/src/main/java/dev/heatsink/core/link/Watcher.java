package dev.heatsink.core.link;

import dev.heatsink.core.resp.Reply;

/** Waits on a link. Each {@link Link#watch} brings exactly one of these calls. */
public interface Watcher {
  /** A run of replies has been handed to its receivers. */
  void onProgress();

  /** The link is gone; {@code error} is the reply for every command that it left unanswered. */
  void onLost(Reply error);
}
