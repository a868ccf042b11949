package dev.heatsink.bench.limits;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.heatsink.testkit.RawClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Function;
import org.HdrHistogram.Histogram;

/**
 * Clients that send at a given rate whatever comes back, and bear refusals. Each counts up a key of
 * its own, so a reply shows if a request was lost, ran twice, or ran although it was refused. They
 * run on the caller's thread.
 */
final class Surge implements AutoCloseable {
  private static final String REFUSAL =
      "-ERR Heatsink: this node is overloaded, and refuses its heaviest tenants; nothing was run";

  /** Keeps the kernel from holding what the node is meant to cope with. */
  private static final int SOCKET_BUFFER_BYTES = 128 << 10;

  private static final int MOST_PER_WRITE = 32;

  /** What became of the requests of one {@link #offer}. Later ones add the replies still owed. */
  static final class Outcome {
    /** Nanoseconds from when a request was due until its reply. */
    final Histogram served = new Histogram(3);

    final Histogram refused = new Histogram(3);
    long offered;

    /** Requests that were not sent, as their socket was full. */
    long heldBack;

    /** Requests, also earlier ones, that were served while these were being sent. */
    long servedMeanwhile;
  }

  private record Sent(long dueAt, Outcome outcome) {}

  private final Selector selector;
  private final List<Client> clients = new ArrayList<>();
  private final ByteBuffer scratch = ByteBuffer.allocate(64 << 10);
  private int turn;

  /** The command that {@code counting} makes must add one to the key, and answer its new value. */
  Surge(int port, int connections, Function<String, List<String>> counting) {
    try {
      selector = Selector.open();
      for (int i = 0; i < connections; i++) {
        clients.add(new Client(port, "surge:" + i, counting));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Outcome offer(double perSecond, Duration length) {
    Outcome outcome = new Outcome();
    long servedBefore = served();
    long start = System.nanoTime();
    try {
      for (long elapsed = 0; elapsed < length.toNanos(); elapsed = System.nanoTime() - start) {
        long due = (long) (perSecond * elapsed / 1e9);
        for (long done; (done = outcome.offered + outcome.heldBack) < due; ) {
          Sent sent = new Sent(start + (long) (done * 1e9 / perSecond), outcome);
          clients.get(turn++ % clients.size()).send(Math.min(due - done, MOST_PER_WRITE), sent);
        }
        selector.select(1);
        for (SelectionKey key : selector.selectedKeys()) {
          ((Client) key.attachment()).receive();
        }
        selector.selectedKeys().clear();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    outcome.servedMeanwhile = served() - servedBefore;
    return outcome;
  }

  long unanswered() {
    return clients.stream().mapToLong(client -> client.inFlight.size()).sum();
  }

  /** Fails unless the origin has run exactly the requests that were served. */
  void requireRunOnceIn(Lab lab) {
    for (Client client : clients) {
      Verdict.expect(lab.onOrigin("INCRBY", client.counter, "0"), ":" + client.served + "\r\n");
    }
  }

  private long served() {
    return clients.stream().mapToLong(client -> client.served).sum();
  }

  @Override
  public void close() {
    try (selector) {
      for (Client client : clients) {
        client.channel.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private final class Client {
    final String counter;
    final SocketChannel channel = SocketChannel.open();
    final Queue<Sent> inFlight = new ArrayDeque<>();
    long served;

    private final SelectionKey key;
    private final int requestBytes;
    private final ByteBuffer unsent;
    private final StringBuilder line = new StringBuilder();

    Client(int port, String counter, Function<String, List<String>> counting) throws IOException {
      this.counter = counter;
      String request = RawClient.encode(counting.apply(counter));
      requestBytes = request.length();
      unsent = ByteBuffer.wrap(request.repeat(MOST_PER_WRITE).getBytes(ISO_8859_1)).limit(0);
      channel.setOption(StandardSocketOptions.SO_SNDBUF, SOCKET_BUFFER_BYTES);
      channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
      channel.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
      key = channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, this);
    }

    void send(long requests, Sent sent) throws IOException {
      if (unsent.hasRemaining()) {
        sent.outcome.heldBack += requests;
        return;
      }
      sent.outcome.offered += requests;
      for (int i = 0; i < requests; i++) {
        inFlight.add(sent);
      }
      unsent.clear().limit((int) requests * requestBytes);
      flush();
    }

    void receive() throws IOException {
      flush();
      Verdict.require(channel.read(scratch.clear()) >= 0, "the node closed a client");
      long now = System.nanoTime();
      for (scratch.flip(); scratch.hasRemaining(); ) {
        char next = (char) scratch.get();
        if (next == '\n') {
          judge(line.toString().strip(), now);
          line.setLength(0);
        } else {
          line.append(next);
        }
      }
    }

    private void judge(String reply, long now) {
      Verdict.require(!inFlight.isEmpty(), "more replies than requests");
      Sent sent = inFlight.remove();
      if (reply.equals(REFUSAL)) {
        sent.outcome.refused.recordValue(now - sent.dueAt);
      } else {
        Verdict.expect(reply, ":" + ++served);
        sent.outcome.served.recordValue(now - sent.dueAt);
      }
    }

    private void flush() throws IOException {
      if (unsent.hasRemaining()) {
        channel.write(unsent);
        key.interestOps(SelectionKey.OP_READ | (unsent.hasRemaining() ? SelectionKey.OP_WRITE : 0));
      }
    }
  }
}
