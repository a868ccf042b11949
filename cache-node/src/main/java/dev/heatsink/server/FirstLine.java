package dev.heatsink.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Hangs up on a connection that begins as a browser's does, before anything has run, and leaves the
 * pipeline otherwise. Waiting for {@code Host:}, as Redis does, is too late: a page whose name was
 * made to resolve to the node chooses its method, and {@code DEL /key HTTP/1.1} is a command.
 */
final class FirstLine extends ByteToMessageDecoder {
  private static final Pattern HTTP = Pattern.compile("\\S++ /\\S*+ HTTP/1\\.\\d\r");
  private static final int TLS_HANDSHAKE = 0x16;

  /** No limit counts what waits here, so a longer line is judged by its start. */
  private static final int MOST_BYTES = 1024;

  private static final Pattern LONG_HTTP = Pattern.compile("\\S++ /\\S*+(?: \\S{0,8}\r?)?");

  private boolean refused;

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // nobody waits for a close
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
    int first = in.getUnsignedByte(in.readerIndex());
    int line = first == '*' ? 0 : in.bytesBefore((byte) '\n');
    // A page can also have text of its own put into a TLS greeting, or into WebRTC's binary ones.
    refused |= first == TLS_HANDSHAKE || first < '\t';
    refused |= line > 0 && HTTP.matcher(in.toString(in.readerIndex(), line, ISO_8859_1)).matches();
    if (line < 0 && in.readableBytes() > MOST_BYTES) {
      refused |= LONG_HTTP.matcher(in.toString(ISO_8859_1)).matches();
    }
    if (refused) {
      in.skipBytes(in.readableBytes());
      context.close();
    } else if (line >= 0 || in.readableBytes() > MOST_BYTES) {
      context.pipeline().remove(this);
    }
  }
}
