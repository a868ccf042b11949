package dev.heatsink.bench.load;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.List;
import org.HdrHistogram.Histogram;

/**
 * Sends a script to a loopback port and checks every reply. It runs on the caller's thread, and
 * throws at the first wrong reply, closed connection or long silence.
 */
public final class LoadGenerator implements AutoCloseable {
  static final int SILENCE_MILLIS = 30_000;

  private final Selector selector;
  private final List<Connection> connections;
  private final byte[] scratch = new byte[256 * 1024];
  private int subscribers;

  public LoadGenerator(int port, Shape shape, List<Exchange> script) {
    this(Endpoint.plain(port), shape, script);
  }

  LoadGenerator(Endpoint server, Shape shape, List<Exchange> script) {
    try {
      selector = Selector.open();
      connections = Connection.openAll(server, selector, shape, script);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends each request once, in order, on one connection with {@code depth} in flight. */
  public static void sendOnce(int port, int depth, List<Exchange> script) {
    try (LoadGenerator generator = new LoadGenerator(port, Shape.multiplexed(1, depth), script)) {
      generator.run(script.size(), Long.MAX_VALUE);
    }
  }

  /** Adds a subscriber, which must get {@code delivery} once for every request. */
  void subscribe(Endpoint server, String channel, Exchange delivery) {
    try {
      Connection.subscribe(server, selector, channel, delivery);
      subscribers++;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends one request at a time for this long, and returns the nanoseconds that they took. */
  public Histogram timeEach(Duration duration) {
    Histogram nanos = new Histogram(3);
    long start = System.nanoTime();
    for (long sent = start; sent - start < duration.toNanos(); sent = System.nanoTime()) {
      run(1, Long.MAX_VALUE);
      nanos.recordValue(System.nanoTime() - sent);
    }
    return nanos;
  }

  /** Sends for this long, waits for the last replies, and returns how many there were in all. */
  public long runFor(Duration duration) {
    return run(Long.MAX_VALUE, duration.toNanos());
  }

  /** Returns how many increments have been acknowledged so far. */
  public long increments() {
    return connections.stream().mapToLong(Connection::increments).sum();
  }

  private long run(long maxRequests, long maxNanos) {
    long start = System.nanoTime();
    long sent = 0;
    long answered = 0;
    long delivered = 0;
    try {
      for (Connection connection : connections) {
        sent += connection.send(maxRequests - sent);
      }
      while (answered < sent || delivered < sent * subscribers) {
        if (selector.select(SILENCE_MILLIS) == 0) {
          throw new IllegalStateException("no reply for " + SILENCE_MILLIS + " ms");
        }
        boolean timeIsUp = System.nanoTime() - start > maxNanos;
        for (SelectionKey key : selector.selectedKeys()) {
          Connection connection = (Connection) key.attachment();
          if (connection.isSubscriber()) {
            delivered += connection.receive(scratch);
          } else {
            answered += connection.receive(scratch);
            sent += connection.send(timeIsUp ? 0 : maxRequests - sent);
          }
        }
        selector.selectedKeys().clear();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return answered;
  }

  @Override
  public void close() {
    Connection.closeAll(selector);
  }
}
