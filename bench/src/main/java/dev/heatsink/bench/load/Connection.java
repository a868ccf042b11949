package dev.heatsink.bench.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.heatsink.testkit.RawClient;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.List;

/** One socket of a {@link LoadGenerator}, cycling through the script from a place of its own. */
final class Connection {
  private final Exchange[] script;
  private final Shape shape;
  private final ReplyChecker checker;
  private final SocketChannel channel;
  private final SelectionKey key;
  private ByteBuffer unsent = ByteBuffer.allocate(0);
  private int position;
  private int inFlight;

  Connection(int port, Selector selector, Shape shape, Exchange[] script, int start)
      throws IOException {
    this.script = script;
    this.shape = shape;
    position = start;
    checker = new ReplyChecker(script, start);
    channel = SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
    if (shape.resp3()) {
      switchToResp3();
    }
    key = channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, this);
  }

  /** Sends what the shape has room for, up to {@code limit} requests, and returns how many. */
  int send(long limit) throws IOException {
    int requests = 0;
    if (!unsent.hasRemaining() && (inFlight == 0 || shape.multiplexed())) {
      requests = (int) Math.min(limit, shape.depth() - inFlight);
      inFlight += requests;
      batch(requests);
    }
    if (unsent.hasRemaining()) {
      channel.write(unsent);
      key.interestOps(SelectionKey.OP_READ | (unsent.hasRemaining() ? SelectionKey.OP_WRITE : 0));
    }
    return requests;
  }

  /** Reads and checks what has arrived, and returns how many replies that completes. */
  int receive(byte[] scratch) throws IOException {
    int length = channel.read(ByteBuffer.wrap(scratch));
    if (length < 0) {
      throw new EOFException("the server closed the connection");
    }
    int replies = checker.accept(scratch, length);
    inFlight -= replies;
    if (inFlight < 0) {
      throw new IllegalStateException("more replies than requests");
    }
    return replies;
  }

  long increments() {
    return checker.increments();
  }

  private void batch(int requests) {
    unsent.clear();
    for (int i = 0; i < requests; i++) {
      byte[] request = script[position].request;
      position = position + 1 == script.length ? 0 : position + 1;
      if (unsent.remaining() < request.length) {
        unsent = ByteBuffer.allocate(2 * unsent.position() + request.length).put(unsent.flip());
      }
      unsent.put(request);
    }
    unsent.flip();
  }

  /** HELLO's reply differs between servers, so a PING marks its end. */
  private void switchToResp3() throws IOException {
    String hello = RawClient.encode(List.of("HELLO", "3")) + RawClient.encode(List.of("PING"));
    channel.write(ISO_8859_1.encode(hello));
    channel.socket().setSoTimeout(LoadGenerator.SILENCE_MILLIS);
    StringBuilder replies = new StringBuilder();
    while (replies.indexOf("+PONG\r\n") < 0) {
      int next = channel.socket().getInputStream().read();
      if (next < 0 || (replies.isEmpty() && next != '%')) {
        throw new IllegalStateException("the server refused HELLO 3");
      }
      replies.append((char) next);
    }
  }
}
