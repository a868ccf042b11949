package dev.heatsink.bench.load;

import dev.heatsink.bench.load.Catalogue.Popularity;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * GETs at a fixed rate from four cluster clients, on a thread of its own. In each turn the next
 * client sends the requests that are due. Those that find too many in flight are never sent, so a
 * tier that cannot keep up shows as a lower rate.
 */
public final class ClusterTraffic implements AutoCloseable {
  private static final int CLIENTS = 4;
  private static final int MAX_IN_FLIGHT = 8192;
  private static final long SELECT_NANOS = Duration.ofMillis(1).toNanos();
  private static final long LAST_REPLIES_NANOS = Duration.ofSeconds(10).toNanos();
  private static final long LONGEST_RUN_NANOS = Duration.ofMinutes(10).toNanos();

  private final Catalogue catalogue;
  private final Pace pace;
  private final Tally tally = new Tally();
  private final SplittableRandom random = new SplittableRandom(1);
  private final CompletableFuture<?> running;
  private volatile Popularity popularity;
  private volatile boolean closed;
  private long sent;

  /** Starts at once. The seeds, which the clients share out, must outlive it. */
  public ClusterTraffic(
      List<Integer> seeds, Catalogue catalogue, Popularity popularity, Pace pace) {
    this.catalogue = catalogue;
    this.popularity = popularity;
    this.pace = pace;
    running = CompletableFuture.runAsync(() -> run(seeds), task -> new Thread(task).start());
  }

  public void shiftTo(Popularity next) {
    popularity = next;
  }

  public Tally tally() {
    return tally;
  }

  /** Lets the traffic run for this long, and throws as soon as a reply is wrong. */
  public void runFor(Duration time) {
    running
        .thenApply(_ -> true)
        .completeOnTimeout(true, time.toNanos(), TimeUnit.NANOSECONDS)
        .join();
  }

  private void run(List<Integer> seeds) {
    try (Selector selector = Selector.open()) {
      List<ClusterClient> clients =
          IntStream.range(0, CLIENTS)
              .mapToObj(i -> new ClusterClient(seeds.get(i % seeds.size()), selector, tally))
              .toList();
      try {
        drive(selector, clients);
      } finally {
        clients.forEach(ClusterClient::close);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void drive(Selector selector, List<ClusterClient> clients) throws IOException {
    long start = System.nanoTime();
    long last = start;
    for (int turn = 0; !closed && last - start < LONGEST_RUN_NANOS; turn++) {
      while (System.nanoTime() - last < pace.turn().toNanos()) {
        exchange(selector, clients);
      }
      long now = System.nanoTime();
      long due = dueAfter(now - start) - dueAfter(last - start);
      last = now;
      for (long left = Math.min(due, MAX_IN_FLIGHT - inFlight()); left > 0; left--) {
        clients.get(turn % CLIENTS).send(catalogue.read(popularity.applyAsInt(random)));
        sent++;
      }
      exchange(selector, clients);
    }
    while (inFlight() > 0 && System.nanoTime() - last < LAST_REPLIES_NANOS) {
      exchange(selector, clients);
    }
  }

  private long dueAfter(long nanos) {
    return (long) (nanos / 1e9 * pace.perSecond());
  }

  private void exchange(Selector selector, List<ClusterClient> clients) throws IOException {
    clients.forEach(ClusterClient::flush);
    Consumer<SelectionKey> receive = key -> ((Runnable) key.attachment()).run();
    if (pace.turn().toNanos() >= SELECT_NANOS) {
      selector.select(receive, 1);
    } else {
      LockSupport.parkNanos(pace.turn().toNanos());
      selector.selectNow(receive);
    }
  }

  private long inFlight() {
    return sent - tally.answered() - tally.failed();
  }

  /** Stops sending, and waits for the last replies. */
  @Override
  public void close() {
    closed = true;
    running.join();
  }
}
