package dev.heatsink.session;

import dev.heatsink.core.resp.Reply;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Work for one slot that has no effect if it is redirected, and can then be sent elsewhere. */
interface Errand {
  boolean mayWrite();

  /** Returns the start of the request that it serves. */
  long start();

  void sendOn(Leg leg, Consumer<Reply> taker);

  /** Returns false if an error that looks like a redirection can only be the errand's own. */
  default boolean mayBeRedirected() {
    return true;
  }

  /** Follows a redirection at once, and runs {@code done} when the errand may be sent again. */
  default void onRedirected(Runnable done) {
    done.run();
  }

  /** Returns its error if it was redirected, and cannot be sent again. */
  default Reply unsettled() {
    return Errors.UNSETTLED;
  }

  /** Sends it after a redirection, behind {@code asking} if that was an ASK. */
  default void sendAgainOn(Leg leg, @Nullable Call asking, Consumer<Reply> taker) {
    if (asking != null) {
      leg.send(asking, _ -> {});
    }
    sendOn(leg, taker);
  }
}
