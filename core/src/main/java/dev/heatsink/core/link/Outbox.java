package dev.heatsink.core.link;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The commands that a link has yet to flush, with gaps where drafts will go. They are kept in
 * chunks, as one buffer would be copied each time it grew.
 */
final class Outbox {
  private static final int CHUNK_BYTES = 64 << 10;
  private static final int SPARE_BYTES = 256;

  private record Gap(ByteBuf chunk, int index, long position, Draft draft) {}

  private final ByteBufAllocator allocator;
  private final Queue<Gap> gaps = new ArrayDeque<>();
  private final Queue<ByteBuf> chunks = new ArrayDeque<>();
  private @Nullable ByteBuf last;
  private long bytesBeforeLast;
  private int expectedBytes;

  Outbox(ByteBufAllocator allocator) {
    this.allocator = allocator;
  }

  /** Returns the buffer for the next command. */
  ByteBuf bytes() {
    ByteBuf current = last;
    return current != null && current.writerIndex() < CHUNK_BYTES ? current : nextChunk();
  }

  /** Takes over a command as a chunk of its own. */
  void add(ByteBuf frame) {
    endChunk();
    chunks.add(frame);
  }

  void leaveGap(long position, Draft draft) {
    ByteBuf chunk = bytes();
    gaps.add(new Gap(chunk, chunk.writerIndex(), position, draft));
  }

  boolean isEmpty() {
    return chunks.isEmpty();
  }

  /** Returns the bytes written since it was last empty. */
  long size() {
    return last == null ? 0 : bytesBeforeLast + last.writerIndex();
  }

  /** Fills the gaps of the oldest chunk, and gives it up. */
  ByteBuf take(Unanswered unanswered, Counters counters, Counters.Server server) {
    // It stays in the queue meanwhile, so that it is discarded if memory runs out.
    ByteBuf oldest = chunks.element();
    if (chunks.size() == 1) {
      endChunk();
      bytesBeforeLast = 0;
    }
    ByteBuf whole = hasGap(oldest) ? fillGaps(oldest, unanswered, counters, server) : oldest;
    chunks.remove();
    return whole;
  }

  private ByteBuf fillGaps(
      ByteBuf written, Unanswered unanswered, Counters counters, Counters.Server server) {
    int forDrafts = SPARE_BYTES * Math.min(gaps.size(), CHUNK_BYTES / SPARE_BYTES);
    ByteBuf whole = allocator.ioBuffer(written.writerIndex() + forDrafts);
    while (hasGap(written)) {
      Gap gap = gaps.remove();
      whole.writeBytes(written, gap.index - written.readerIndex());
      int commands = gap.draft.writeTo(whole);
      unanswered.expectReplies(gap.position, commands);
      counters.originCommands += commands;
      server.commands += commands;
    }
    whole.writeBytes(written);
    written.release();
    return whole;
  }

  void discard() {
    gaps.clear();
    endChunk();
    bytesBeforeLast = 0;
    chunks.forEach(ByteBuf::release);
    chunks.clear();
  }

  @SuppressWarnings("ReferenceEquality") // buffers are equal by their content
  private boolean hasGap(ByteBuf chunk) {
    return !gaps.isEmpty() && gaps.element().chunk == chunk;
  }

  private ByteBuf nextChunk() {
    endChunk();
    ByteBuf next = allocator.ioBuffer(SPARE_BYTES + expectedBytes);
    chunks.add(next);
    last = next;
    return next;
  }

  private void endChunk() {
    if (last != null) {
      bytesBeforeLast += last.writerIndex();
      expectedBytes = Math.min(last.writerIndex(), 2 * CHUNK_BYTES);
      last = null;
    }
  }
}
