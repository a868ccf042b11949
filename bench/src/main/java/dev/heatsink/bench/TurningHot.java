package dev.heatsink.bench;

import static java.util.concurrent.CompletableFuture.runAsync;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.heatsink.bench.load.Exchange;
import dev.heatsink.bench.load.LoadGenerator;
import dev.heatsink.bench.load.Shape;
import dev.heatsink.bench.load.Work;
import dev.heatsink.bench.report.Report;
import dev.heatsink.bench.report.Samples;
import dev.heatsink.bench.report.Target;
import dev.heatsink.bench.testbed.Drive;
import dev.heatsink.bench.testbed.Node;
import dev.heatsink.bench.testbed.Origin;
import dev.heatsink.bench.testbed.Server;
import dev.heatsink.bench.testbed.Testbed;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/**
 * How soon the node reacts when a key that nobody has read is read as fast as {@code readers} can,
 * while {@code work} goes on in the background. Each round takes a fresh key.
 */
record TurningHot(String name, Work work, Shape readers, Target reads, Target millis)
    implements Row {
  static final String TABLE = "A key that turns hot";

  /** Shorter than the second after which a node fetches a copy again. */
  private static final Duration HEAT = Duration.ofMillis(300);

  private static final Duration HEAD_START = Duration.ofMillis(50);
  private static final long POLL_NANOS = MILLISECONDS.toNanos(5);
  private static final int VALUE_BYTES = 100;
  private static final Executor OWN_THREAD = task -> new Thread(task).start();

  private record Reaction(double originReads, double millisUntilListed) {}

  @Override
  public List<Server> servers() {
    return List.of(Server.HEATSINK);
  }

  @Override
  public void measure(Testbed testbed, Report report) {
    List<Reaction> reactions;
    try (Drive drive = Drive.of(work, testbed.instance(Server.HEATSINK))) {
      AtomicInteger keys = new AtomicInteger();
      Function<Drive, Reaction> turn = its -> react(its, name + ":" + keys.incrementAndGet());
      testbed.warmUp(drive.server(), () -> react(drive, name + ":" + keys.incrementAndGet()));
      reactions = testbed.interleave(List.of(drive), turn).getFirst();
    }
    line(report, "its reads at the origin")
        .judge(reads, Samples.of(reactions, Reaction::originReads), 0, "");
    line(report, "time until listed as pinned")
        .judge(millis, Samples.of(reactions, Reaction::millisUntilListed), 0, " ms");
  }

  private Report.Line line(Report report, String figure) {
    return report.line(TABLE).put("Row", name).put("Figure", figure);
  }

  private Reaction react(Drive drive, String key) {
    Node node = Objects.requireNonNull(drive.server().node());
    Origin origin = drive.server().origins().getFirst();
    LoadGenerator background = drive.generator();
    String value = Exchange.value(key, 0, VALUE_BYTES);
    origin.fill(List.of(Exchange.set(key, value)));
    try (LoadGenerator hot =
        new LoadGenerator(node.port(), readers, List.of(Exchange.get(key, value)))) {
      background.runFor(HEAD_START);
      CompletableFuture<Double> listed = new CompletableFuture<>();
      long originReads =
          origin.countReads(
              key,
              () -> {
                long start = System.nanoTime();
                CompletableFuture<Void> traffic =
                    CompletableFuture.allOf(
                        runAsync(() -> background.runFor(HEAT), OWN_THREAD),
                        runAsync(() -> hot.runFor(HEAT), OWN_THREAD));
                listed.complete(millisUntilListed(node, key, start));
                traffic.join();
              });
      return new Reaction((double) originReads, listed.join());
    }
  }

  /** Returns infinity if the key is not listed while it is being read. */
  private static double millisUntilListed(Node node, String key, long start) {
    while (System.nanoTime() - start < HEAT.toNanos()) {
      if (node.listsAsPinned(key)) {
        return (System.nanoTime() - start) / 1e6;
      }
      LockSupport.parkNanos(POLL_NANOS);
    }
    return Double.POSITIVE_INFINITY;
  }
}
