package dev.heatsink.core.link;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The commands that a link has yet to flush, with gaps where drafts will go. */
final class Outbox {
  private record Gap(int index, long position, Draft draft) {}

  private final ByteBufAllocator allocator;
  private final List<Gap> gaps = new ArrayList<>();
  private @Nullable ByteBuf bytes;
  private int lastSize;

  Outbox(ByteBufAllocator allocator) {
    this.allocator = allocator;
  }

  ByteBuf bytes() {
    if (bytes == null) {
      bytes = allocator.ioBuffer(Math.max(256, Math.min(lastSize, 256 << 10)));
    }
    return bytes;
  }

  void leaveGap(long position, Draft draft) {
    gaps.add(new Gap(bytes().writerIndex(), position, draft));
  }

  boolean isEmpty() {
    return bytes == null;
  }

  /** Fills the gaps and gives up the bytes. */
  ByteBuf take(Unanswered unanswered, Counters counters, Counters.Server server) {
    ByteBuf written = bytes();
    bytes = null;
    lastSize = written.writerIndex();
    if (gaps.isEmpty()) {
      return written;
    }
    ByteBuf whole = allocator.ioBuffer(lastSize + 256 * gaps.size());
    for (Gap gap : gaps) {
      whole.writeBytes(written, gap.index - written.readerIndex());
      int commands = gap.draft.writeTo(whole);
      unanswered.expectReplies(gap.position, commands);
      counters.originCommands += commands;
      server.commands += commands;
    }
    gaps.clear();
    whole.writeBytes(written);
    written.release();
    return whole;
  }

  void discard() {
    gaps.clear();
    if (bytes != null) {
      bytes.release();
      bytes = null;
    }
  }
}
