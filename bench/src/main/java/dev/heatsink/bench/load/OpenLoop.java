package dev.heatsink.bench.load;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.HdrHistogram.Histogram;

/**
 * Sends single requests at fixed rates, whether or not earlier ones have been answered, and checks
 * every reply. A latency runs from when its request was due, so a stall counts for every request
 * that it delays. It runs on the caller's thread.
 */
public final class OpenLoop implements AutoCloseable {
  /** A script, sent at this rate over these connections in turn. */
  public record Flow(int port, int connections, List<Exchange> script, double perSecond) {}

  private record Client(Connection connection, Queue<Long> dueTimes, Histogram nanos) {}

  private final Selector selector;
  private final List<Sender> senders = new ArrayList<>();
  private final byte[] scratch = new byte[64 * 1024];
  private long inFlight;

  public OpenLoop(List<Flow> flows) {
    try {
      selector = Selector.open();
      for (Flow flow : flows) {
        senders.add(new Sender(flow));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the nanoseconds that the requests took, for each flow. */
  public List<Histogram> runFor(Duration length) {
    senders.forEach(Sender::reset);
    long end = length.toNanos();
    long start = System.nanoTime();
    try {
      for (boolean more = true; more || inFlight > 0; ) {
        if (System.nanoTime() - start > end + MILLISECONDS.toNanos(LoadGenerator.SILENCE_MILLIS)) {
          throw new IllegalStateException(inFlight + " requests got no reply");
        }
        more = false;
        for (Sender sender : senders) {
          more |= sender.sendDue(start, end);
        }
        receive();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return senders.stream().map(sender -> sender.nanos.copy()).toList();
  }

  @SuppressWarnings("ThreadPriorityCheck")
  private void receive() throws IOException {
    if (selector.selectNow() == 0) {
      Thread.yield(); // A timer is too coarse to wait on, and an origin may need this core.
    }
    for (SelectionKey key : selector.selectedKeys()) {
      Client client = (Client) key.attachment();
      int replies = client.connection.receive(scratch);
      long now = System.nanoTime();
      for (int i = 0; i < replies; i++) {
        client.nanos.recordValue(now - client.dueTimes.remove());
      }
      inFlight -= replies;
      client.connection.send(0);
    }
    selector.selectedKeys().clear();
  }

  @Override
  public void close() {
    Connection.closeAll(selector);
  }

  private final class Sender {
    private final List<Client> clients = new ArrayList<>();
    private final Histogram nanos = new Histogram(3);
    private final double interval;
    private long sent;

    Sender(Flow flow) throws IOException {
      interval = 1e9 / flow.perSecond;
      Shape unbounded = Shape.multiplexed(flow.connections, Integer.MAX_VALUE);
      for (Connection connection :
          Connection.openAll(Endpoint.plain(flow.port), selector, unbounded, flow.script)) {
        Client client = new Client(connection, new ArrayDeque<>(), nanos);
        connection.attach(client);
        clients.add(client);
      }
    }

    void reset() {
      nanos.reset();
      sent = 0;
    }

    /** Sends the next request if it is due, and returns whether any is left before the end. */
    boolean sendDue(long start, long end) throws IOException {
      long due = (long) (sent * interval);
      Client client = clients.get((int) (sent % clients.size()));
      if (due < end && due <= System.nanoTime() - start && client.connection.send(1) == 1) {
        client.dueTimes.add(start + due);
        sent++;
        inFlight++;
      }
      return due < end;
    }
  }
}
