package dev.heatsink.bench;

import dev.heatsink.bench.load.Bystander;
import dev.heatsink.bench.load.Exchange;
import dev.heatsink.bench.load.Flood;
import dev.heatsink.bench.load.Keys;
import dev.heatsink.bench.load.Shape;
import dev.heatsink.bench.load.Workload;
import dev.heatsink.bench.report.Report;
import dev.heatsink.bench.report.Samples;
import dev.heatsink.bench.report.Target;
import dev.heatsink.bench.testbed.Node;
import dev.heatsink.bench.testbed.Origin;
import dev.heatsink.bench.testbed.Program;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What one tenant's flood does to another's latency. */
@Command(
    name = "isolation",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description = "Times a light tenant while another floods a node, or Redis itself.")
final class IsolationCommand implements Runnable {
  private static final int LIGHT_PER_SECOND = 4000;
  private static final int WARMING_PER_SECOND = 20_000;
  private static final int FLOOD_CONNECTIONS = 32;
  private static final Duration MEASURED = Duration.ofMillis(1200);

  /** Long enough for a limit's first burst to be spent, or the last flood to be cleared away. */
  private static final Duration LEAD_IN = Duration.ofMillis(500);

  /** Long enough for a node to find itself overloaded. */
  private static final Duration LONG_LEAD_IN = Duration.ofSeconds(2);

  @Option(names = "--rounds", paramLabel = "N", description = "Rounds for each row.")
  private int rounds = 3;

  @Option(names = "--rate", paramLabel = "N", description = "The flooder's --limit-rate.")
  private int rate = 10_000;

  /** Latencies without the flood and with it, and what became of its requests each second. */
  private record Round(Histogram quiet, Histogram flooded, double served, double refused) {}

  private record Case(
      String name, int port, List<Exchange> flood, Duration leadIn, Target target) {}

  @Override
  public void run() {
    if (rounds < 1) {
      throw new IllegalArgumentException("--rounds must be at least 1");
    }
    Program.require(Program.REDIS, Program.LAUNCHER);
    String withLimit = "exec \"$@\" --limit-rate limited:=" + rate;
    Report report = new Report();
    try (Origin redis = new Origin();
        Node node = new Node(redis, "sh", "-c", withLimit, "sh")) {
      List<Exchange> light = fill(redis, "light");
      List<Exchange> limited = fill(redis, "limited");
      List<Exchange> free = fill(redis, "free");
      Target twice = Target.atMost(2);
      String limit = "Heatsink, --limit-rate " + rate;
      Case direct = new Case("Redis", redis.port(), free, LEAD_IN, Target.NONE);
      Case fenced = new Case(limit, node.port(), limited, LEAD_IN, twice);
      Case open = new Case("Heatsink, no limit", node.port(), free, LONG_LEAD_IN, twice);
      System.err.println("Warming the node up");
      measure(open, light, LIGHT_PER_SECOND);
      measure(fenced, light, WARMING_PER_SECOND);
      measure(fenced, light, WARMING_PER_SECOND);
      for (Case one : List.of(fenced, direct, open)) {
        System.err.println("Measuring " + one.name);
        describe(
            one,
            Stream.generate(() -> measure(one, light, LIGHT_PER_SECOND)).limit(rounds).toList(),
            report);
      }
    }
    report.print(System.out);
  }

  /** Returns reads of keys that are too many to be copied, so that all of them cross the link. */
  private static List<Exchange> fill(Origin redis, String prefix) {
    Workload reads =
        new Workload(
            Workload.Operation.GET, new Keys(prefix, 100_000, 0, 32), Shape.pipelined(1, 1));
    redis.fill(reads.fill());
    return reads.script();
  }

  private static Round measure(Case one, List<Exchange> light, int perSecond) {
    Bystander.measure(one.port, light, perSecond, LEAD_IN);
    Histogram quiet = Bystander.measure(one.port, light, perSecond, MEASURED);
    try (Flood flood = new Flood(one.port, FLOOD_CONNECTIONS, one.flood)) {
      Bystander.measure(one.port, light, perSecond, one.leadIn);
      long served = flood.served();
      long refused = flood.refused();
      long start = System.nanoTime();
      Histogram flooded = Bystander.measure(one.port, light, perSecond, MEASURED);
      double seconds = (System.nanoTime() - start) / 1e9;
      return new Round(
          quiet,
          flooded,
          (flood.served() - served) / seconds,
          (flood.refused() - refused) / seconds);
    }
  }

  private static void describe(Case one, List<Round> measured, Report report) {
    report
        .line("A light tenant's p99 under another's flood, as a multiple of its quiet p99")
        .put("Server", one.name)
        .put("Flood served/s", median(measured, Round::served, 0))
        .put("Refused/s", median(measured, Round::refused, 0))
        .put("Quiet p99, ms", median(measured, round -> p99(round.quiet), 2))
        .put("Flooded p99, ms", median(measured, round -> p99(round.flooded), 2))
        .judge(
            one.target,
            Samples.of(measured, round -> p99(round.flooded) / p99(round.quiet)),
            1,
            "×");
  }

  private static String median(List<Round> rounds, Function<Round, Double> figure, int decimals) {
    return Report.number(Samples.of(rounds, figure).median(), decimals);
  }

  private static double p99(Histogram nanos) {
    return nanos.getValueAtPercentile(99) / 1e6;
  }
}
