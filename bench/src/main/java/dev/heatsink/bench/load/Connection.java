package dev.heatsink.bench.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.awaitility.Awaitility.await;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import tlschannel.ClientTlsChannel;
import tlschannel.NeedsReadException;
import tlschannel.TlsChannel;

/** One socket of a {@link LoadGenerator}, cycling through the script from a place of its own. */
final class Connection {
  private final Exchange[] script;
  private final Shape shape;
  private final ReplyChecker checker;
  private final SocketChannel socket;
  private final ByteChannel channel;
  private final SelectionKey key;
  private ByteBuffer unsent = ByteBuffer.allocate(0);
  private int position;
  private int inFlight;

  private Connection(Endpoint server, Selector selector, Shape shape, Exchange[] script, int start)
      throws IOException {
    this.script = script;
    this.shape = shape;
    position = start;
    checker = new ReplyChecker(script, start);
    socket =
        SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), server.port()));
    socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
    SSLContext tls = server.tls();
    channel = tls == null ? socket : secure(tls);
    key = socket.configureBlocking(false).register(selector, SelectionKey.OP_READ, this);
    if (shape.resp3()) {
      // HELLO's reply differs between servers, so a PING marks its end.
      call(List.of(List.of("HELLO", "3"), List.of("PING")), '%', "+PONG\r\n");
    }
  }

  /** Opens the shape's connections, which start at evenly spaced places in the script. */
  static List<Connection> openAll(
      Endpoint server, Selector selector, Shape shape, List<Exchange> script) throws IOException {
    Exchange[] exchanges = script.toArray(Exchange[]::new);
    // An even stride keeps pairs of commands together.
    int stride = (exchanges.length / shape.connections()) & ~1;
    List<Connection> connections = new ArrayList<>();
    for (int i = 0; i < shape.connections(); i++) {
      connections.add(new Connection(server, selector, shape, exchanges, i * stride));
    }
    return connections;
  }

  /** Opens a connection that sends nothing more, and expects {@code delivery} again and again. */
  static Connection subscribe(Endpoint server, Selector selector, String name, Exchange delivery)
      throws IOException {
    Connection subscriber =
        new Connection(server, selector, Shape.pipelined(1, 0), new Exchange[] {delivery}, 0);
    subscriber.call(List.of(List.of("SUBSCRIBE", name)), '*', ":1\r\n");
    return subscriber;
  }

  static void closeAll(Selector selector) {
    try (selector) {
      for (SelectionKey key : selector.keys()) {
        key.channel().close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Has the selector's key carry this instead of the connection. */
  void attach(Object owner) {
    key.attach(owner);
  }

  boolean isSubscriber() {
    return shape.depth() == 0;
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
    int replies = 0;
    int length;
    do {
      length = read(scratch);
      replies += checker.accept(scratch, length);
    } while (length > 0 && channel instanceof TlsChannel); // The selector cannot see its buffer.
    inFlight -= isSubscriber() ? 0 : replies;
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

  private int read(byte[] scratch) throws IOException {
    try {
      int length = channel.read(ByteBuffer.wrap(scratch));
      if (length < 0) {
        throw new EOFException("the server closed the connection");
      }
      return length;
    } catch (NeedsReadException nothingYet) {
      return 0;
    }
  }

  private TlsChannel secure(SSLContext tls) throws IOException {
    TlsChannel secure = ClientTlsChannel.newBuilder(socket, tls).withReleaseBuffers(false).build();
    secure.handshake();
    return secure;
  }

  /** Sends commands outside the script, and waits for replies that begin and end like this. */
  private void call(List<List<String>> commands, char first, String end) throws IOException {
    channel.write(ByteBuffer.wrap(Exchange.ofAll(commands, end).request));
    StringBuilder replies = new StringBuilder();
    byte[] scratch = new byte[1024];
    await("a reply to " + commands)
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(1))
        .until(() -> {
          replies.append(new String(scratch, 0, read(scratch), ISO_8859_1));
          if (!replies.isEmpty() && replies.charAt(0) != first) {
            throw new IllegalStateException("the server refused " + commands.getFirst());
          }
          return replies.toString().endsWith(end);
        });
  }
}
