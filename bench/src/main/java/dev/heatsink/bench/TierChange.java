package dev.heatsink.bench;

import static dev.heatsink.bench.report.Report.count;
import static dev.heatsink.bench.report.Report.number;

import dev.heatsink.bench.load.Catalogue;
import dev.heatsink.bench.load.ClusterTraffic;
import dev.heatsink.bench.load.Pace;
import dev.heatsink.bench.load.Tally;
import dev.heatsink.bench.report.Report;
import dev.heatsink.bench.testbed.Nodes;
import dev.heatsink.bench.testbed.Origin;
import java.time.Duration;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/** The origin's load while a fifth node joins, and while one of the first four drains. */
final class TierChange {
  private static final int NODES = 4;
  private static final Pace PACE = Pace.inBatches(100_000);
  private static final double TARGET = 1.2;
  private static final Duration SECOND = Duration.ofSeconds(1);

  /** How long a phase goes on after its node is ready, or gone. */
  private static final int AFTERMATH_SECONDS = 10;

  /** The origin's commands in each second, and in each second for one answered request. */
  private record Phase(DoubleSummaryStatistics perSecond, DoubleSummaryStatistics perRequest) {}

  private final Origin origin;
  private final Nodes nodes;
  private final ClusterTraffic traffic;
  private final Report report;

  private TierChange(Origin origin, Nodes nodes, ClusterTraffic traffic, Report report) {
    this.origin = origin;
    this.nodes = nodes;
    this.traffic = traffic;
    this.report = report;
  }

  static void measure(Catalogue keys, SplittableRandom hotSets, Report report) {
    try (Origin origin = new Origin();
        Nodes nodes = new Nodes(origin.port(), NODES)) {
      keys.fill(List.of(origin.port()));
      List<Integer> staying = nodes.clusterPorts().subList(0, NODES - 1);
      try (ClusterTraffic traffic =
          new ClusterTraffic(staying, keys, keys.zipf(TierCommand.SKEW, hotSets), PACE)) {
        TierChange change = new TierChange(origin, nodes, traffic, report);
        traffic.runFor(TierCommand.WARM_UP);
        change.compare("Nothing", () -> {});
        change.compare("A node joins", nodes::add);
        change.compare("A node drains", nodes.get(NODES - 1)::drain);
      }
    }
  }

  private void compare(String name, Runnable event) {
    Phase steady = watch(() -> {});
    Tally tally = traffic.tally();
    long moves = nodes.slotMoves();
    long failed = tally.failed();
    long redirected = tally.redirected();
    Phase during = watch(event);
    double usual = steady.perSecond().getAverage();
    double worst = during.perSecond().getMax() / usual;
    report
        .line("Origin commands ÷ those of the 10 s before")
        .put("Event", name)
        .put("Before, a second", number(usual, 0))
        .put("Seconds", count(during.perSecond().getCount()))
        .put("Mean", number(during.perSecond().getAverage() / usual, 2))
        .put("Worst second", number(worst, 2))
        .put(
            "Worst second, by request",
            number(during.perRequest().getMax() / steady.perRequest().getAverage(), 2))
        .put("Slots moved", count(nodes.slotMoves() - moves))
        .put("MOVED", count(tally.redirected() - redirected))
        .put("Failed", count(tally.failed() - failed))
        .put("Result", TierCommand.verdict(worst <= TARGET && tally.failed() == failed));
  }

  private Phase watch(Runnable event) {
    Phase phase = new Phase(new DoubleSummaryStatistics(), new DoubleSummaryStatistics());
    CompletableFuture<?> over = CompletableFuture.runAsync(event);
    for (int left = AFTERMATH_SECONDS; left > 0; left -= over.isDone() ? 1 : 0) {
      long start = System.nanoTime();
      long answered = traffic.tally().answered();
      LongSupplier counter = origin.countCommands();
      traffic.runFor(SECOND);
      double commands = counter.getAsLong();
      phase.perSecond().accept(commands * 1e9 / (System.nanoTime() - start));
      phase.perRequest().accept(commands / (traffic.tally().answered() - answered));
    }
    over.join();
    return phase;
  }
}
