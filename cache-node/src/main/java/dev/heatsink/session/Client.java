package dev.heatsink.session;

import dev.heatsink.command.Spec;
import dev.heatsink.core.resp.Reply;
import io.netty.buffer.ByteBuf;

/**
 * A session as its lanes see it. A request is named by its <em>start</em>, its offset in the
 * client's stream of bytes, which are kept until it is answered.
 */
interface Client {
  /** Returns the buffer for the next reply. */
  ByteBuf out();

  boolean speaksResp3();

  /** Returns the offset after the last byte received. */
  long received();

  /** Notes that the oldest unanswered request has got its reply. */
  void answered(long start, Spec spec, int replyBytes);

  /** Gives the oldest unanswered request its reply. */
  default void answer(long start, Spec spec, Reply reply) {
    reply.writeTo(out());
    answered(start, spec, reply.size());
  }

  /** Returns whether it has left so much unread that further replies are better not kept. */
  default boolean isFarBehind() {
    return false;
  }

  /** Returns whether a reply's pieces can go straight to its socket. */
  default boolean takesPieces() {
    return false;
  }

  /** Writes a piece of the oldest request's reply. If the rest never comes, it must be closed. */
  default void relay(ByteBuf piece, boolean last) {
    out().writeBytes(piece);
  }

  /** Has the requests from {@code start} on submitted again. None of them has had any effect. */
  void rewindTo(long start);

  /** Sends the replies written so far, and submits the requests that had to wait. */
  void resume();

  /** Notes that more of its replies, or fewer if negative, are kept until their turn. */
  default void hold(long bytes) {}

  /** Passes on a message that answers no request. */
  default void push(Reply message) {
    message.writeTo(out());
  }

  /** Notes that the origin has lost what the next requests count on, such as a MULTI. */
  default void loseState(Reply error) {
    close();
  }

  /** Sends the replies written so far, and hangs up. */
  void close();
}
