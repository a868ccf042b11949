package dev.heatsink.bench;

import static dev.heatsink.bench.report.Report.count;
import static dev.heatsink.bench.report.Report.number;

import dev.heatsink.bench.load.Catalogue;
import dev.heatsink.bench.load.Catalogue.Popularity;
import dev.heatsink.bench.load.ClusterTraffic;
import dev.heatsink.bench.load.Pace;
import dev.heatsink.bench.report.Report;
import dev.heatsink.bench.testbed.Nodes;
import dev.heatsink.testkit.RedisCluster;
import dev.heatsink.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** The load on the busiest primary of a Redis Cluster, with and without three nodes before it. */
final class TierRelief {
  private static final int PRIMARIES = 3;
  private static final int NODES = 3;
  private static final Pace PACE = Pace.inBatches(100_000);
  private static final double HOT_PART = 0.3;
  private static final double TARGET = 0.2;
  private static final Duration LEAD_IN = Duration.ofSeconds(5);
  private static final Duration MEASURED = Duration.ofSeconds(10);

  /** A primary's commands and seconds of CPU time. */
  private record Load(double commands, double seconds) {}

  /** The most that any primary had of each, for one request. */
  private record Run(Load busiest, double perSecond, long failed) {}

  private final RedisCluster cluster;
  private final Catalogue keys;

  private TierRelief(RedisCluster cluster, Catalogue keys) {
    this.cluster = cluster;
    this.keys = keys;
  }

  static void measure(Catalogue keys, SplittableRandom hotSets, Report report) {
    try (RedisCluster cluster = RedisCluster.start(PRIMARIES, 0)) {
      List<Integer> primaries = cluster.members().stream().map(RedisServer::port).toList();
      keys.fill(primaries);
      TierRelief relief = new TierRelief(cluster, keys);
      for (double skew : new double[] {TierCommand.SKEW, 0}) {
        Popularity reads = Catalogue.withHotKey(HOT_PART, keys.zipf(skew, hotSets));
        Run without = relief.run(primaries, reads, LEAD_IN);
        try (Nodes nodes = new Nodes(primaries.getFirst(), NODES)) {
          Run with = relief.run(nodes.clusterPorts(), reads, TierCommand.WARM_UP);
          describe(skew == 0 ? "Uniform" : "Zipf " + skew, without, with, report);
        }
      }
    }
  }

  private static void describe(String rest, Run without, Run with, Report report) {
    double ratio = with.busiest().commands() / without.busiest().commands();
    report
        .line("The busiest of three primaries, with 30% of reads on one key")
        .put("The other reads", rest)
        .put(
            "Requests a second",
            number(without.perSecond(), 0) + " and " + number(with.perSecond(), 0))
        .put("Commands for 100 reads, without", number(100 * without.busiest().commands(), 1))
        .put("With", number(100 * with.busiest().commands(), 1))
        .put("Ratio", number(ratio, 2))
        .put("Ratio of CPU time", number(with.busiest().seconds() / without.busiest().seconds(), 2))
        .put("Failed", count(without.failed() + with.failed()))
        .put("Result", TierCommand.verdict(ratio < TARGET));
  }

  private Run run(List<Integer> seeds, Popularity reads, Duration leadIn) {
    try (ClusterTraffic traffic = new ClusterTraffic(seeds, keys, reads, PACE)) {
      traffic.runFor(leadIn);
      List<Load> before = loads();
      long start = traffic.tally().answered();
      traffic.runFor(MEASURED);
      List<Load> after = loads();
      double answered = traffic.tally().answered() - start;
      Load busiest =
          new Load(
              mostGrowth(before, after, Load::commands) / answered,
              mostGrowth(before, after, Load::seconds) / answered);
      return new Run(busiest, answered / MEASURED.toSeconds(), traffic.tally().failed());
    }
  }

  private static double mostGrowth(List<Load> before, List<Load> after, ToDoubleFunction<Load> of) {
    return IntStream.range(0, PRIMARIES)
        .mapToDouble(i -> of.applyAsDouble(after.get(i)) - of.applyAsDouble(before.get(i)))
        .max()
        .orElseThrow();
  }

  private List<Load> loads() {
    return cluster.members().stream()
        .map(primary -> cluster.call(primary, "INFO"))
        .map(info ->
            new Load(
                field(info, "total_commands_processed"),
                field(info, "used_cpu_sys") + field(info, "used_cpu_user")))
        .toList();
  }

  private static double field(String info, String name) {
    return info.lines()
        .filter(line -> line.startsWith(name + ":"))
        .mapToDouble(line -> Double.parseDouble(line.substring(name.length() + 1)))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("INFO has no " + name));
  }
}
