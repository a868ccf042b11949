package dev.heatsink.bench.load;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Sends a script to a loopback port and checks every reply. It runs on the caller's thread, and
 * throws at the first wrong reply, closed connection or long silence.
 */
public final class LoadGenerator implements AutoCloseable {
  static final int SILENCE_MILLIS = 30_000;

  private final Selector selector;
  private final List<Connection> connections = new ArrayList<>();
  private final byte[] scratch = new byte[256 * 1024];

  /** Connects. The connections start at evenly spaced places in the script. */
  public LoadGenerator(int port, Shape shape, List<Exchange> script) {
    Exchange[] exchanges = script.toArray(Exchange[]::new);
    // An even stride keeps pairs of commands together.
    int stride = (exchanges.length / shape.connections()) & ~1;
    try {
      selector = Selector.open();
      for (int i = 0; i < shape.connections(); i++) {
        connections.add(new Connection(port, selector, shape, exchanges, i * stride));
      }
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

  /** Sends for this long, waits for the last replies, and returns how many there were in all. */
  public long runFor(Duration duration) {
    return run(Long.MAX_VALUE, duration.toNanos());
  }

  /** Returns how many racing increments have been acknowledged so far. */
  public long increments() {
    return connections.stream().mapToLong(Connection::increments).sum();
  }

  private long run(long maxRequests, long maxNanos) {
    long start = System.nanoTime();
    long sent = 0;
    long answered = 0;
    try {
      for (Connection connection : connections) {
        sent += connection.send(maxRequests - sent);
      }
      while (answered < sent) {
        if (selector.select(SILENCE_MILLIS) == 0) {
          throw new IllegalStateException("no reply for " + SILENCE_MILLIS + " ms");
        }
        boolean timeIsUp = System.nanoTime() - start > maxNanos;
        for (SelectionKey key : selector.selectedKeys()) {
          Connection connection = (Connection) key.attachment();
          answered += connection.receive(scratch);
          sent += connection.send(timeIsUp ? 0 : maxRequests - sent);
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
    try (selector) {
      for (SelectionKey key : selector.keys()) {
        key.channel().close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
