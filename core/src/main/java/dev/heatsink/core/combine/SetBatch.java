package dev.heatsink.core.combine;

import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Reply;
import io.netty.buffer.ByteBuf;

/** Unconditional SETs of one key. Each replaces the value and the TTL, so only the last is sent. */
final class SetBatch extends Batch {
  private final Merge merge;
  private byte[] last = {};

  SetBatch(Merge merge) {
    this.merge = merge;
  }

  @Override
  public boolean isTentative() {
    return false;
  }

  @Override
  public void leave() {}

  @Override
  boolean accepts(Command command, Merge merge) {
    return merge == this.merge;
  }

  @Override
  void add(Command command, Merge merge, Caller caller, boolean again) {
    last = command.frame();
    callers.add(caller);
  }

  @Override
  public int writeTo(ByteBuf out) {
    sealed = true;
    out.writeBytes(last);
    return 1;
  }

  @Override
  public void onReply(long position, Reply reply) {
    callers.forEach(caller -> caller.onReply(position, reply));
  }
}
