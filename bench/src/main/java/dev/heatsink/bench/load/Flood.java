package dev.heatsink.bench.load;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Sends GETs to a loopback port as fast as its sockets take them, whatever comes back, until it is
 * closed. It has a thread of its own. No line of a value may begin like a reply.
 */
public final class Flood implements AutoCloseable {
  private static final int CHUNK_BYTES = 64 << 10;

  /** One socket's place in the script, and in the replies. */
  private static final class Place {
    final ByteBuffer script;
    boolean atLineStart = true;

    Place(ByteBuffer script) {
      this.script = script;
    }
  }

  private final ByteBuffer scratch = ByteBuffer.allocate(CHUNK_BYTES);
  private final AtomicLong served = new AtomicLong();
  private final AtomicLong refused = new AtomicLong();
  private final CompletableFuture<Void> running;
  private volatile boolean closed;

  public Flood(int port, int connections, List<Exchange> script) {
    running =
        CompletableFuture.runAsync(
            () -> run(port, connections, script), task -> new Thread(task, "flood").start());
  }

  public long served() {
    return served.get();
  }

  public long refused() {
    return refused.get();
  }

  /** Hangs up without waiting for replies, and throws if the flood has failed. */
  @Override
  public void close() {
    closed = true;
    running.join();
  }

  private void run(int port, int connections, List<Exchange> script) {
    try (Selector selector = Selector.open()) {
      try {
        for (int i = 0; i < connections; i++) {
          int share = script.size() / connections;
          SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port))
              .configureBlocking(false)
              .register(
                  selector,
                  SelectionKey.OP_READ | SelectionKey.OP_WRITE,
                  new Place(encode(script.subList(i * share, (i + 1) * share))));
        }
        while (!closed) {
          selector.select(this::serve, 10);
        }
      } finally {
        for (SelectionKey key : selector.keys()) {
          ((SocketChannel) key.channel()).socket().setSoLinger(true, 0); // drops what is unsent
          key.channel().close();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void serve(SelectionKey key) {
    SocketChannel channel = (SocketChannel) key.channel();
    Place place = (Place) key.attachment();
    try {
      if (key.isWritable()) {
        channel.write(place.script.hasRemaining() ? place.script : place.script.rewind());
      }
      for (int length = CHUNK_BYTES; key.isReadable() && length == CHUNK_BYTES; ) {
        length = channel.read(scratch.clear());
        if (length < 0) {
          throw new EOFException("the server closed a connection of the flood");
        }
        count(place, scratch.array(), length);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void count(Place place, byte[] bytes, int length) {
    int values = 0;
    int errors = 0;
    for (int at = 0; at < length; at++) {
      if (place.atLineStart) {
        values += bytes[at] == '$' ? 1 : 0;
        errors += bytes[at] == '-' ? 1 : 0;
      }
      place.atLineStart = bytes[at] == '\n';
    }
    served.addAndGet(values);
    refused.addAndGet(errors);
  }

  private static ByteBuffer encode(List<Exchange> script) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    script.forEach(exchange -> bytes.writeBytes(exchange.request));
    return ByteBuffer.allocateDirect(bytes.size()).put(bytes.toByteArray()).flip();
  }
}
