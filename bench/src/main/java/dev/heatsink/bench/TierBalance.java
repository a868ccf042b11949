package dev.heatsink.bench;

import static dev.heatsink.bench.report.Report.count;
import static dev.heatsink.bench.report.Report.number;

import dev.heatsink.bench.load.Catalogue;
import dev.heatsink.bench.load.ClusterTraffic;
import dev.heatsink.bench.load.Pace;
import dev.heatsink.bench.report.Report;
import dev.heatsink.bench.testbed.Nodes;
import dev.heatsink.bench.testbed.Origin;
import dev.heatsink.core.route.HashSlot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;

/** How evenly five nodes share Zipf traffic, through two new hot sets and a steady minute. */
final class TierBalance {
  private static final int NODES = 5;
  private static final double BALANCED = 1.1;
  private static final int PHASE_SECONDS = 20;
  private static final int DEADLINE_SECONDS = 10;
  private static final int FIRST_SECONDS = 2;
  private static final int WINDOW_SECONDS = 5;
  private static final int SAMPLES_PER_SECOND = 2;

  /** What each node did in half a second. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Sample(double[] loopTime, double[] requests) {}

  private final Nodes nodes;
  private final ClusterTraffic traffic;
  private final Report report;

  private TierBalance(Nodes nodes, ClusterTraffic traffic, Report report) {
    this.nodes = nodes;
    this.traffic = traffic;
    this.report = report;
  }

  static void measure(Pace pace, Catalogue keys, SplittableRandom hotSets, Report report) {
    try (Origin origin = new Origin();
        Nodes nodes = new Nodes(origin.port(), NODES)) {
      keys.fill(List.of(origin.port()));
      try (ClusterTraffic traffic =
          new ClusterTraffic(
              nodes.clusterPorts(), keys, keys.zipf(TierCommand.SKEW, hotSets), pace)) {
        TierBalance balance = new TierBalance(nodes, traffic, report);
        traffic.runFor(TierCommand.WARM_UP);
        for (String phase : List.of("A new hot set", "Another")) {
          traffic.shiftTo(keys.zipf(TierCommand.SKEW, hotSets));
          balance.watch(phase, PHASE_SECONDS, DEADLINE_SECONDS);
        }
        balance.watch("The next minute", 60, 0);
      }
    }
  }

  private void watch(String phase, int seconds, int deadline) {
    long moves = nodes.slotMoves();
    long failed = traffic.tally().failed();
    long answered = traffic.tally().answered();
    List<Sample> samples = sample(seconds);
    double moved = 100.0 * (nodes.slotMoves() - moves) / HashSlot.COUNT;
    List<Sample> first = part(samples, 0, FIRST_SECONDS);
    List<Sample> due = part(samples, deadline, seconds);
    double requests = worstWindow(due, Sample::requests);
    double loopTime = worstWindow(due, Sample::loopTime);
    boolean balanced = Math.max(requests, loopTime) <= BALANCED;
    report
        .line("Busiest of five nodes ÷ mean")
        .put("Phase", phase)
        .put(
            "Requests a second",
            number((traffic.tally().answered() - answered) / (double) seconds, 0))
        .put("Requests, first 2 s", number(busiest(first, Sample::requests), 2))
        .put("Requests, worst 5 s once due", number(requests, 3))
        .put("Loop time, first 2 s", number(busiest(first, Sample::loopTime), 2))
        .put("Loop time, worst 5 s once due", number(loopTime, 3))
        .put("Slots moved", number(moved, 2) + "%")
        .put("Failed", count(traffic.tally().failed() - failed))
        .put("Result", TierCommand.verdict(balanced && (deadline > 0 || moved < 1)));
  }

  private List<Sample> sample(int seconds) {
    List<Sample> samples = new ArrayList<>();
    long start = System.nanoTime();
    double[] before = answered();
    while (samples.size() < seconds * SAMPLES_PER_SECOND) {
      Duration end = Duration.ofSeconds(samples.size() + 1).dividedBy(SAMPLES_PER_SECOND);
      traffic.runFor(end.minusNanos(System.nanoTime() - start));
      double[] after = answered();
      double[] requests = new double[NODES];
      for (int node = 0; node < NODES; node++) {
        requests[node] = after[node] - before[node];
      }
      before = after;
      samples.add(new Sample(nodes.loads(), requests));
    }
    return samples;
  }

  private double[] answered() {
    return nodes.clusterPorts().stream().mapToDouble(traffic.tally()::answeredBy).toArray();
  }

  private static List<Sample> part(List<Sample> samples, int fromSecond, int toSecond) {
    return samples.subList(fromSecond * SAMPLES_PER_SECOND, toSecond * SAMPLES_PER_SECOND);
  }

  private static double worstWindow(List<Sample> samples, Function<Sample, double[]> measure) {
    return IntStream.range(0, samples.size() / SAMPLES_PER_SECOND / WINDOW_SECONDS)
        .mapToObj(window -> part(samples, window * WINDOW_SECONDS, (window + 1) * WINDOW_SECONDS))
        .mapToDouble(window -> busiest(window, measure))
        .max()
        .orElseThrow();
  }

  private static double busiest(List<Sample> samples, Function<Sample, double[]> measure) {
    double[] sums = new double[NODES];
    Arrays.setAll(sums, node -> samples.stream().mapToDouble(s -> measure.apply(s)[node]).sum());
    var summary = Arrays.stream(sums).summaryStatistics();
    return summary.getMax() / summary.getAverage();
  }
}
