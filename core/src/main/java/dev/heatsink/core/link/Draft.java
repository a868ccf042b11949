package dev.heatsink.core.link;

import io.netty.buffer.ByteBuf;

/** Holds a position on a link, but decides what to send there only when the link flushes. */
public interface Draft extends Receiver {
  /** Writes one or more commands, and returns how many. */
  int writeTo(ByteBuf out);
}
