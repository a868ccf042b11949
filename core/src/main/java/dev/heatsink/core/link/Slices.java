package dev.heatsink.core.link;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.stream.ChunkedInput;
import io.netty.handler.stream.ChunkedWriteHandler;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A huge command on its way out, one slice in each turn of the loop, which serves others too. */
@SuppressWarnings("FutureReturnValueIgnored") // a failed write closes the channel
final class Slices implements ChunkedInput<ByteBuf> {
  private static final int SLICE_BYTES = 256 << 10;

  private final ByteBuf frame;
  private final ChannelHandlerContext wire;
  private final ChunkedWriteHandler writer;
  private final Runnable onSlice;
  private boolean resting;

  private Slices(
      ByteBuf frame, ChannelHandlerContext wire, ChunkedWriteHandler writer, Runnable onSlice) {
    this.onSlice = onSlice;
    this.frame = frame;
    this.wire = wire;
    this.writer = writer;
  }

  /**
   * Writes bytes, in slices if Netty would copy many at once. The next wait behind them.
   *
   * @param onSlice runs whenever the socket has room for another
   */
  static void write(ByteBuf frame, ChannelHandlerContext wire, Runnable onSlice) {
    if (frame.isDirect() || frame.readableBytes() <= SLICE_BYTES) {
      wire.write(frame, wire.voidPromise());
      return;
    }
    ChunkedWriteHandler writer = wire.pipeline().get(ChunkedWriteHandler.class);
    if (writer == null) {
      writer = new ChunkedWriteHandler();
      wire.pipeline().addBefore(wire.name(), null, writer);
    }
    wire.write(new Slices(frame, wire, writer, onSlice))
        .addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
  }

  @Override
  public @Nullable ByteBuf readChunk(ByteBufAllocator allocator) {
    if (resting) {
      return null;
    }
    resting = true;
    onSlice.run();
    // Scheduled rather than executed, so that the loop reads its sockets first.
    wire.executor().schedule(this::goOn, 0, TimeUnit.NANOSECONDS);
    return frame.readRetainedSlice(Math.min(SLICE_BYTES, frame.readableBytes()));
  }

  @Deprecated
  @SuppressWarnings("InlineMeSuggester") // the interface still demands it
  @Override
  public @Nullable ByteBuf readChunk(ChannelHandlerContext context) {
    return readChunk(context.alloc());
  }

  private void goOn() {
    resting = false;
    writer.resumeTransfer();
  }

  @Override
  public boolean isEndOfInput() {
    return !frame.isReadable();
  }

  @Override
  public long length() {
    return frame.capacity();
  }

  @Override
  public long progress() {
    return frame.readerIndex();
  }

  @Override
  public void close() {
    frame.release();
  }
}
