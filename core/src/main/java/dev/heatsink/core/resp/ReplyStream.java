package dev.heatsink.core.resp;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a server's bytes into replies. One that is too large to hold, by itself or beside those that
 * other streams are receiving, is passed over and becomes an error. So the replies behind it, which
 * may be for other clients, still arrive. One event loop owns it.
 */
public final class ReplyStream {
  /** Memory that streams on any loops share. Only a stream with a large reply touches it. */
  record Room(AtomicLong taken, long limit) {}

  private static final Room IN_THIS_HEAP =
      new Room(new AtomicLong(), Runtime.getRuntime().maxMemory() / 5);
  private static final int UNCOUNTED_BYTES = 256 << 10;
  private static final int ALWAYS_HELD_BYTES = 1 << 20;
  private static final int LEAST_PIECEWISE_BYTES = 16 << 10;
  private static final int HEADER_BYTES = 16;
  private static final byte[] NOTHING = {};

  private final int mostBytes;
  private final Room room;
  private final Inbox inbox = new Inbox();
  private final FrameScanner scanner = new FrameScanner();
  private final Reply reply = Reply.of(NOTHING);
  private long cursor;
  private int countedBytes;
  private int largeStringSize;
  private int bytesOwed;
  private boolean afterLargeString;

  /** Stands in for the reply that is being passed over. */
  private @Nullable Reply refusal;

  public ReplyStream(int mostBytes) {
    this(mostBytes, IN_THIS_HEAP);
  }

  ReplyStream(int mostBytes, Room room) {
    this.mostBytes = mostBytes;
    this.room = room;
  }

  /**
   * Reads some or all of the bytes, which the caller still has to release. After a large string it
   * takes only a header, as another is likely, and that need not be copied.
   */
  public void append(ByteBuf bytes) {
    int length = bytes.readableBytes();
    int taken = afterLargeString ? Math.min(length, HEADER_BYTES) : length;
    afterLargeString = false;
    inbox.append(bytes, taken);
    count();
  }

  /** Returns whether {@link #next} has stopped in a string that is worth passing on in pieces. */
  public boolean awaitsLargeString() {
    if (refusal != null || inbox.size() == 0) {
      return false;
    }
    long size = scanner.stringSize(inbox.array(), inbox.index(cursor), inbox.index(inbox.end()));
    largeStringSize = size >= LEAST_PIECEWISE_BYTES && size <= mostBytes ? (int) size : 0;
    return largeStringSize > 0;
  }

  /** Gives up what has come of that string. It holds until the next call. */
  public ByteBuf firstPiece() {
    ByteBuf piece = Unpooled.wrappedBuffer(inbox.array(), inbox.index(cursor), inbox.size());
    bytesOwed = largeStringSize - inbox.size();
    cursor = inbox.end();
    scanner.reset();
    afterLargeString = true;
    return piece;
  }

  /** Reads as much of that string as {@code bytes} has, and returns a view of it. */
  public ByteBuf nextPiece(ByteBuf bytes) {
    inbox.clear();
    count();
    int length = Math.min(bytesOwed, bytes.readableBytes());
    bytesOwed -= length;
    return bytes.readSlice(length);
  }

  public boolean owesPieces() {
    return bytesOwed > 0;
  }

  /** Returns the size of that string's whole frame. */
  public int largeStringSize() {
    return largeStringSize;
  }

  /**
   * Returns the next whole reply, which holds until the next call, or null if there is none.
   *
   * @throws ProtocolException if the bytes are not RESP, or a push is too large
   */
  public @Nullable Reply next() {
    byte[] data = inbox.array();
    int from = inbox.index(cursor);
    int to = inbox.index(inbox.end());
    if (refusal == null && from < to) {
      int end = scanner.end(data, from, to);
      if (end != FrameScanner.INCOMPLETE) {
        cursor += end - from;
        reply.pointAt(data, from, end).inResp2 = scanner.endedInResp2();
        return end - from > mostBytes ? tooLarge(data[from]) : reply;
      }
      refusal = refusalOfUnfinished(data[from], to - from);
    }
    Reply instead = refusal;
    if (instead != null) {
      cursor += scanner.skip(data, from, to) - from;
      if (scanner.finishSkipping()) {
        refusal = null;
        return instead;
      }
    }
    reply.pointAt(NOTHING, 0, 0);
    inbox.discardBefore(cursor);
    count();
    return null;
  }

  /** Gives up all bytes, for good. */
  public void close() {
    inbox.clear();
    count();
  }

  private @Nullable Reply refusalOfUnfinished(byte type, int bytes) {
    if (bytes > mostBytes) {
      return tooLarge(type);
    }
    boolean crowded = bytes > ALWAYS_HELD_BYTES && room.taken.get() > room.limit;
    return crowded ? refuse(type, "so many large replies at once") : null;
  }

  private Reply tooLarge(byte type) {
    return refuse(type, "a reply of over " + mostBytes + " bytes");
  }

  private static Reply refuse(byte type, String what) {
    if (type == '>') { // an error in its place would be taken for the reply to a command
      throw new ProtocolException("a push is too large to hold");
    }
    return Reply.error("ERR Heatsink cannot hold " + what + "; the command has run");
  }

  private void count() {
    int bytes = inbox.capacity() > UNCOUNTED_BYTES ? inbox.capacity() : 0;
    if (bytes != countedBytes) {
      room.taken.addAndGet(bytes - countedBytes);
      countedBytes = bytes;
    }
  }
}
