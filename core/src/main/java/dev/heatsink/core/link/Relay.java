package dev.heatsink.core.link;

import io.netty.buffer.ByteBuf;

/**
 * A receiver that can take a large string piece by piece, as it arrives, so that the loop never
 * gathers or copies it. Its position counts as answered from the first piece on.
 */
public interface Relay extends Receiver {
  /** Returns whether the next reply may come in pieces instead of through {@link #onReply}. */
  boolean takesPieces();

  /**
   * Takes the next bytes of a frame of {@code size} bytes. They hold only during this call, unless
   * they are direct and it retains them.
   */
  void onPiece(long position, ByteBuf piece, int size, boolean last);
}
