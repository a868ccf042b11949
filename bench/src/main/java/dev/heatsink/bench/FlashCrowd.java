package dev.heatsink.bench;

import static dev.heatsink.bench.report.Report.number;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.heatsink.bench.load.Exchange;
import dev.heatsink.bench.load.OpenLoop;
import dev.heatsink.bench.load.OpenLoop.Flow;
import dev.heatsink.bench.report.Report;
import dev.heatsink.bench.report.Samples;
import dev.heatsink.bench.report.Target;
import dev.heatsink.bench.testbed.Instance;
import dev.heatsink.bench.testbed.Origin;
import dev.heatsink.bench.testbed.Server;
import dev.heatsink.bench.testbed.Testbed;
import dev.heatsink.core.route.HashSlot;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/** Uniform reads of a Cluster at a fixed rate, until 30% of them move to a fresh key. */
record FlashCrowd(String name) implements Row {
  private static final int KEYS = 100_000;
  private static final int VALUE_BYTES = 100;
  private static final int PER_SECOND = 20_000;
  private static final double HOT_PART = 0.3;
  private static final int CONNECTIONS_PER_FLOW = 4;
  private static final Duration CALM = Duration.ofMillis(100);

  /** Shorter than the second after which a node fetches a copy again. */
  private static final Duration CROWD = Testbed.NODE_TURN;

  private record Relief(double millis, double originReads) {}

  @Override
  public List<Server> servers() {
    return List.of(Server.ON_CLUSTER);
  }

  @Override
  public void measure(Testbed testbed, Report report) {
    Instance node = testbed.instance(Server.ON_CLUSTER);
    Stage stage = new Stage(node);
    testbed.warmUp(node, () -> stage.othersLatency(true).reset());
    stage.othersLatency(false).reset();
    List<Relief> reliefs = testbed.interleave(List.of(stage), Stage::relief).get(0);
    List<List<Histogram>> others = testbed.interleave(List.of(true, false), stage::othersLatency);
    Function<Histogram, Double> p99 = nanos -> nanos.getValueAtPercentile(99) / 1e3;

    line(report, "time until the key's last read at the origin")
        .judge(Target.atMost(50), Samples.of(reliefs, Relief::millis), 1, " ms");
    long sent = Math.round(PER_SECOND * HOT_PART * CROWD.toMillis() / 1e3);
    line(report, "of its " + number((double) sent, 0) + " reads, those at the origin")
        .judge(Target.NONE, Samples.of(reliefs, Relief::originReads), 0, "");
    line(report, "other keys' p99 with Heatsink")
        .judge(Target.NONE, Samples.of(others.get(0), p99), 0, " µs");
    line(report, "other keys' p99 without")
        .judge(Target.NONE, Samples.of(others.get(1), p99), 0, " µs");
    line(report, "the one over the other")
        .judge(Target.NONE, Samples.ratios(others.get(0), others.get(1), p99), 2, "×")
        .compare(name + ", other keys' p99 / the Cluster alone", Target.atMost(1));
  }

  private Report.Line line(Report report, String figure) {
    return report.line(TurningHot.TABLE).put("Row", name).put("Figure", figure);
  }

  /** The clients keep connections for each primary's keys, with a node or without. */
  private static final class Stage {
    private final Instance node;
    private final List<Origin> primaries;
    private final List<List<Exchange>> readsByPrimary = new ArrayList<>();
    private int crowds;

    Stage(Instance node) {
      this.node = node;
      primaries = node.origins();
      List<String> keys = IntStream.range(0, KEYS).mapToObj(i -> "item:" + i).toList();
      for (Origin primary : primaries) {
        List<String> its = keys.stream().filter(key -> owner(key).equals(primary)).toList();
        primary.fill(its.stream().map(key -> Exchange.set(key, value(key))).toList());
        readsByPrimary.add(its.stream().map(key -> Exchange.get(key, value(key))).toList());
      }
    }

    /** MONITOR slows a primary down, so these turns are not the ones that are timed. */
    Relief relief() {
      String key = freshKey();
      AtomicReference<Instant> start = new AtomicReference<>();
      List<Instant> reads =
          owner(key).timesOfReads(key, () -> run(key, true, () -> start.set(Instant.now())));
      Duration untilLast = Duration.between(start.get(), reads.getLast());
      return new Relief(untilLast.toNanos() / 1e6, reads.size());
    }

    Histogram othersLatency(boolean throughNode) {
      Histogram others = new Histogram(3);
      run(freshKey(), throughNode, () -> {}).subList(0, primaries.size()).forEach(others::add);
      return others;
    }

    private List<Histogram> run(String key, boolean throughNode, Runnable atTheShift) {
      List<Flow> crowded = new ArrayList<>(uniform(throughNode, PER_SECOND * (1 - HOT_PART)));
      List<Exchange> hot = List.of(Exchange.get(key, value(key)));
      crowded.add(flow(owner(key), throughNode, hot, PER_SECOND * HOT_PART));
      try (OpenLoop calm = new OpenLoop(uniform(throughNode, PER_SECOND));
          OpenLoop crowd = new OpenLoop(crowded)) {
        calm.runFor(CALM);
        atTheShift.run();
        return crowd.runFor(CROWD);
      }
    }

    private List<Flow> uniform(boolean throughNode, double perSecond) {
      double each = perSecond / primaries.size();
      return IntStream.range(0, primaries.size())
          .mapToObj(i -> flow(primaries.get(i), throughNode, readsByPrimary.get(i), each))
          .toList();
    }

    private Flow flow(Origin primary, boolean throughNode, List<Exchange> reads, double perSecond) {
      int port = throughNode ? node.endpoint().port() : primary.port();
      return new Flow(port, CONNECTIONS_PER_FLOW, reads, perSecond);
    }

    private String freshKey() {
      String key = "crowd:" + crowds++;
      owner(key).fill(List.of(Exchange.set(key, value(key))));
      return key;
    }

    private Origin owner(String key) {
      int slot = HashSlot.of(key.getBytes(ISO_8859_1));
      return primaries.get(((slot + 1) * primaries.size() - 1) / HashSlot.COUNT);
    }

    private static String value(String key) {
      return Exchange.value(key, 0, VALUE_BYTES);
    }
  }
}
