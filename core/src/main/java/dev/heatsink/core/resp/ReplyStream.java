package dev.heatsink.core.resp;

import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a server's bytes into replies. One that is too large to hold is passed over and becomes an
 * error, so that the replies behind it, which may be for other clients, still arrive. One event
 * loop owns it.
 */
public final class ReplyStream {
  private static final byte[] NOTHING = {};

  private final int mostBytes;
  private final Inbox inbox = new Inbox();
  private final FrameScanner scanner = new FrameScanner();
  private final Reply reply = Reply.of(NOTHING);
  private long cursor;
  private boolean skipping;

  public ReplyStream(int mostBytes) {
    this.mostBytes = mostBytes;
  }

  /** Appends the readable bytes of {@code bytes}, which the caller still has to release. */
  public void append(ByteBuf bytes) {
    inbox.append(bytes);
  }

  /** Returns the next whole reply, which holds until the next call, or null if there is none. */
  public @Nullable Reply next() {
    byte[] data = inbox.array();
    int from = inbox.index(cursor);
    int to = inbox.index(inbox.end());
    if (!skipping && from < to) {
      int end = scanner.end(data, from, to);
      if (end != FrameScanner.INCOMPLETE) {
        cursor += end - from;
        return reply.pointAt(data, from, end);
      }
      skipping = to - from > mostBytes;
    }
    if (skipping) {
      cursor += scanner.skip(data, from, to) - from;
      if (scanner.finishSkipping()) {
        skipping = false;
        return Reply.error(
            "ERR Heatsink cannot hold a reply of over "
                + mostBytes
                + " bytes; the command has run");
      }
    }
    reply.pointAt(NOTHING, 0, 0);
    inbox.discardBefore(cursor);
    return null;
  }

  /** Gives up all bytes, for good. */
  public void close() {
    inbox.clear();
  }
}
