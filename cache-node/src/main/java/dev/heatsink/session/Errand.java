package dev.heatsink.session;

import dev.heatsink.core.resp.Reply;
import java.util.function.Consumer;

/** Work for one slot that has no effect if it is redirected, and can then be sent elsewhere. */
interface Errand {
  boolean mayWrite();

  /** Returns the start of the request that it serves. */
  long start();

  void sendOn(Leg leg, Consumer<Reply> taker);
}
