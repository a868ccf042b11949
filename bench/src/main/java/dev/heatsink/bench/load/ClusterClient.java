package dev.heatsink.bench.load;

import dev.heatsink.bench.load.Catalogue.Read;
import dev.heatsink.core.route.HashSlot;
import dev.heatsink.testkit.RawClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A Redis Cluster client on loopback, with one connection to each node. It follows MOVED, and
 * retries nothing else. It asks its seed for the slots at the start, after a MOVED but at most once
 * a second, and when it loses a connection.
 */
final class ClusterClient {
  private static final long REFRESH_NANOS = Duration.ofSeconds(1).toNanos();
  private static final Pattern MOVED = Pattern.compile("-MOVED \\d+ .*:(\\d+)");
  private static final Pattern RANGE =
      Pattern.compile(":(\\d+)\r\n:(\\d+)\r\n\\*\\d\r\n\\$\\d+\r\n.*\r\n:(\\d+)\r\n");

  private final int seed;
  private final Selector selector;
  private final Tally tally;
  private final int[] ports = new int[HashSlot.COUNT];
  private final Map<Integer, Pipe> pipes = new HashMap<>();
  private long refreshedAt;

  ClusterClient(int seed, Selector selector, Tally tally) {
    this.seed = seed;
    this.selector = selector;
    this.tally = tally;
    refresh();
  }

  /** Queues a request until the next {@link #flush}. */
  void send(Read read) {
    int port = ports[read.slot()];
    Pipe pipe = pipes.get(port);
    if (pipe == null) {
      try {
        pipe = new Pipe(port, selector, () -> receive(port));
      } catch (IOException e) {
        tally.fail(1, e.toString());
        refresh();
        return;
      }
      pipes.put(port, pipe);
    }
    pipe.add(read);
  }

  void flush() {
    for (Map.Entry<Integer, Pipe> pipe : List.copyOf(pipes.entrySet())) {
      try {
        pipe.getValue().flush();
      } catch (IOException e) {
        lose(pipe.getKey(), e);
      }
    }
  }

  private void receive(int port) {
    try {
      tally.answer(port, pipeTo(port).receive(this::onError));
    } catch (IOException e) {
      lose(port, e);
    }
  }

  private void onError(Read read, String error) {
    Matcher moved = MOVED.matcher(error);
    if (!moved.matches()) {
      tally.fail(1, error);
      return;
    }
    tally.redirect();
    if (System.nanoTime() - refreshedAt >= REFRESH_NANOS) {
      refresh();
    }
    ports[read.slot()] = Integer.parseInt(moved.group(1));
    send(read);
  }

  private void lose(int port, IOException cause) {
    drop(port, cause.toString());
    refresh();
  }

  private void refresh() {
    try (RawClient client = RawClient.connect(seed)) {
      String reply = client.call("CLUSTER", "SLOTS");
      int covered = 0;
      for (Matcher range = RANGE.matcher(reply); range.find(); ) {
        int first = Integer.parseInt(range.group(1));
        int end = Integer.parseInt(range.group(2)) + 1;
        Arrays.fill(ports, first, end, Integer.parseInt(range.group(3)));
        covered += end - first;
      }
      if (covered != HashSlot.COUNT) {
        throw new IllegalStateException("CLUSTER SLOTS names " + covered + " slots");
      }
    }
    refreshedAt = System.nanoTime();
  }

  /** Closes the connections. A request that is still in flight has failed. */
  void close() {
    List.copyOf(pipes.keySet()).forEach(port -> drop(port, "no reply"));
  }

  private void drop(int port, String reason) {
    try {
      tally.fail(pipeTo(port).close(), reason);
      pipes.remove(port);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Pipe pipeTo(int port) {
    return Objects.requireNonNull(pipes.get(port));
  }
}
