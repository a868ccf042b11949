package dev.heatsink.bench.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.heatsink.bench.load.Catalogue.Read;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.function.BiConsumer;

/** One socket of a {@link ClusterClient}. A reply is the key's value, an error, or a fault. */
final class Pipe {
  private static final int BUFFER_BYTES = 1 << 20;

  private final SocketChannel channel;
  private final ByteBuffer out = ByteBuffer.allocate(BUFFER_BYTES);
  private final ByteBuffer in = ByteBuffer.allocate(BUFFER_BYTES);
  private final Queue<Read> inFlight = new ArrayDeque<>();

  /** The selector's key carries {@code onReadable}. */
  Pipe(int port, Selector selector, Runnable onReadable) throws IOException {
    channel = SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
    channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, onReadable);
  }

  void add(Read read) {
    inFlight.add(read);
    out.put(read.exchange().request);
  }

  /** Writes what the socket takes; the rest waits for the next call. */
  void flush() throws IOException {
    if (out.position() > 0) {
      channel.write(out.flip());
      out.compact();
    }
  }

  /** Reads what has arrived, passes errors on, and returns the number of right values. */
  int receive(BiConsumer<Read, String> onError) throws IOException {
    if (channel.read(in) < 0) {
      throw new EOFException("the server closed the connection");
    }
    in.flip();
    int values = 0;
    while (in.hasRemaining()) {
      if (inFlight.isEmpty()) {
        throw new IllegalStateException("more replies than requests");
      } else if (in.get(in.position()) == '-') {
        if (!takeError(onError)) {
          break;
        }
      } else if (takeValue()) {
        values++;
      } else {
        break;
      }
    }
    in.compact();
    return values;
  }

  private boolean takeError(BiConsumer<Read, String> onError) {
    int start = in.position();
    for (int end = start; end < in.limit(); end++) {
      if (in.get(end) == '\n') {
        in.position(end + 1);
        onError.accept(inFlight.remove(), text(start, end - start).strip());
        return true;
      }
    }
    return false;
  }

  private boolean takeValue() {
    byte[] expected = inFlight.element().exchange().reply;
    int start = in.position();
    int length = Math.min(expected.length, in.remaining());
    if (!Arrays.equals(in.array(), start, start + length, expected, 0, length)) {
      throw new IllegalStateException(
          "wrong reply: expected %s but got %s"
              .formatted(new String(expected, ISO_8859_1), text(start, length)));
    }
    if (length < expected.length) {
      return false;
    }
    in.position(start + length);
    inFlight.remove();
    return true;
  }

  private String text(int start, int length) {
    return new String(in.array(), start, length, ISO_8859_1);
  }

  /** Closes the socket, and returns how many requests that leaves unanswered. */
  int close() throws IOException {
    channel.close();
    return inFlight.size();
  }
}
