package dev.heatsink.core.link;

import dev.heatsink.core.resp.Inbox;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.ReplyStream;
import io.netty.buffer.ByteBuf;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The receiving half of a {@link Link}: pairs each reply with the oldest unanswered position, and
 * hands it to that position's receiver, who may close the link meanwhile.
 */
final class Incoming {
  /** What a server at its maxclients says before it hangs up. It answers no command. */
  private static final String FULL = "ERR max number of clients";

  private final Link link;
  private final Unanswered unanswered;
  private final ReplyStream replies = new ReplyStream(Inbox.MOST_BYTES);
  private Consumer<Reply> pushListener = _ -> {};
  private @Nullable Relay relay;
  private long answered;
  private long confirmedAt;
  private long roundTripNanos;

  Incoming(Link link, Unanswered unanswered) {
    this.link = link;
    this.unanswered = unanswered;
  }

  void onPush(Consumer<Reply> listener) {
    pushListener = listener;
  }

  long answered() {
    return answered;
  }

  long confirmedAt() {
    return confirmedAt;
  }

  long roundTripNanos() {
    return roundTripNanos;
  }

  /** Returns whether the last answered position has only had some pieces of its reply. */
  boolean isAmidReply() {
    return relay != null;
  }

  void receive(ByteBuf bytes) {
    while (link.isOpen() && bytes.isReadable()) {
      if (relay != null) {
        passOn(relay, replies.nextPiece(bytes));
        continue;
      }
      replies.append(bytes);
      for (Reply reply = replies.next(); link.isOpen() && reply != null; reply = replies.next()) {
        deliver(reply);
      }
      if (link.isOpen()
          && answered < link.sent()
          && replies.awaitsLargeString()
          && unanswered.receiver(answered + 1) instanceof Relay willing
          && willing.takesPieces()) {
        relay = willing;
        countReply(answered + 1);
        passOn(willing, replies.firstPiece());
      }
    }
  }

  void close() {
    replies.close();
  }

  private void passOn(Relay taker, ByteBuf piece) {
    relay = replies.owesPieces() ? taker : null;
    taker.onPiece(answered, piece, replies.largeStringSize(), relay == null);
  }

  private void deliver(Reply frame) {
    if (frame.type() == '>') {
      pushListener.accept(frame);
    } else if (answered == link.sent() || (answered == 0 && frame.isError(FULL))) {
      link.lose(frame.isError() ? frame.text() : "a reply to no command");
    } else {
      long position = answered + 1;
      Receiver receiver = unanswered.receiver(position);
      countReply(position);
      receiver.onReply(position, frame);
    }
  }

  private void countReply(long position) {
    if (unanswered.countReply(position)) {
      answered = position;
      confirmedAt = unanswered.time(position);
      roundTripNanos = link.heardAt() - confirmedAt;
    }
  }
}
