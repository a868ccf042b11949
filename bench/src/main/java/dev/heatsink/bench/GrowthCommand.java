package dev.heatsink.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import dev.heatsink.analysis.Analysis;
import dev.heatsink.bench.load.Exchange;
import dev.heatsink.bench.load.LoadGenerator;
import dev.heatsink.bench.load.Zipf;
import dev.heatsink.bench.report.Page;
import dev.heatsink.bench.report.Report;
import dev.heatsink.bench.report.Samples;
import dev.heatsink.bench.report.Target;
import dev.heatsink.bench.testbed.Node;
import dev.heatsink.bench.testbed.Origin;
import dev.heatsink.bench.testbed.Program;
import dev.heatsink.bench.testbed.Testbed;
import dev.heatsink.testkit.RawClient;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Whether the cost of a command grows faster than its work. */
@Command(
    name = "growth",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description = "Times analyze and move, at a usual size and at ten times that.")
final class GrowthCommand implements Runnable {
  private static final int FACTOR = 10;
  private static final int DEPTH = 1024;
  private static final int VALUE_BYTES = 100;

  /** Out of reach, so that the work is timed and not its limit. */
  private static final String RATE = "&rate=10000000";

  private static final Analysis.Options DEFAULTS =
      new Analysis.Options(8, 10, 1, 0, Duration.ofNanos(500_000));

  @Option(names = "--rounds", paramLabel = "N", description = "Rounds for each row.")
  private int rounds = 3;

  @Option(names = "--lines", paramLabel = "N", description = "Lines in the smaller traces.")
  private int lines = 300_000;

  @Option(names = "--keys", paramLabel = "N", description = "Keys in the smaller move.")
  private int keys = 40_000;

  @Option(
      names = "--page",
      paramLabel = "FILE",
      description = "Replace the table of this page, such as docs/benchmarks.md.")
  private @Nullable Path pageFile;

  /** The seconds for one unit, which are what a command costs anyway, and for the two sizes. */
  private record Round(double fixed, double usual, double tenfold) {}

  private final Report report = new Report();

  @Override
  public void run() {
    if (rounds < 1 || lines < 1 || keys < 1) {
      throw new IllegalArgumentException("--rounds, --lines and --keys must be at least 1");
    }
    Program.require(Program.REDIS, Program.LAUNCHER);
    Page page = pageFile == null ? null : new Page(pageFile, "growth");
    try {
      moves();
      analyses();
    } finally {
      report.print(System.out);
    }
    if (page != null) {
      page.write(Testbed.describeAlone(rounds), report);
    }
  }

  private void analyses() {
    Zipf popularity = new Zipf(100_000, 1.2);
    SplittableRandom random = new SplittableRandom(1);
    IntFunction<String> monitored =
        line ->
            String.format(
                Locale.ROOT,
                "%d.%06d [0 127.0.0.1:50000] \"%s\" \"product:%d\"",
                1_700_000_000 + line / 50_000,
                line % 50_000 * 20,
                line % 20 == 0 ? "DEL" : "GET",
                popularity.next(random));
    IntFunction<String> distinct = line -> "get,product:" + line;
    analyze("`analyze`, MONITOR lines, Zipf", "OK", monitored);
    analyze("`analyze`, CSV lines, all keys distinct", "op,key", distinct);
  }

  /** Runs in this JVM, as a new one would spend the smaller trace on starting and compiling. */
  private void analyze(String name, String header, IntFunction<String> line) {
    Map<Integer, byte[]> traces = new HashMap<>();
    Function<Integer, byte[]> make =
        size ->
            IntStream.range(0, size)
                .mapToObj(line)
                .collect(joining("\n", header + "\n", "\n"))
                .getBytes(US_ASCII);
    measure(name, lines, size -> analyze(traces.computeIfAbsent(size, make), size));
  }

  private static double analyze(byte[] trace, int size) {
    long start = System.nanoTime();
    long found =
        Analysis.of("trace", new ByteArrayInputStream(trace), DEFAULTS, _ -> {}).requests();
    if (found != size) {
      throw new IllegalStateException("analyze found " + found + " of " + size + " requests");
    }
    return secondsSince(start);
  }

  private void moves() {
    try (Origin source = new Origin();
        Origin target = new Origin();
        Node node =
            Node.withOptions(source, "--origins", "big=redis://127.0.0.1:" + target.port())) {
      measure("`move`, keys of 100 bytes", keys, size -> move(source, target, node, size));
    }
  }

  /** Times a move of fresh keys and its {@code --finish}, and leaves both origins without them. */
  private static double move(Origin source, Origin target, Node node, int size) {
    String prefix = "tenant" + System.nanoTime() + ":";
    Function<Function<String, Exchange>, List<Exchange>> forAll =
        exchange -> IntStream.range(0, size).mapToObj(i -> prefix + i).map(exchange).toList();
    source.fill(forAll.apply(key -> Exchange.set(key, Exchange.value(key, 0, VALUE_BYTES))));
    long start = System.nanoTime();
    node.move("action=move&owner=bench&to=big&prefix=" + prefix + RATE);
    node.move("action=finish&prefix=" + prefix + RATE);
    double seconds = secondsSince(start);
    LoadGenerator.sendOnce(
        source.port(), DEPTH, forAll.apply(key -> Exchange.of(List.of("EXISTS", key), ":0\r\n")));
    LoadGenerator.sendOnce(
        target.port(),
        DEPTH,
        forAll.apply(key ->
            Exchange.of(
                List.of("GETDEL", key), RawClient.bulk(Exchange.value(key, 0, VALUE_BYTES)))));
    return seconds;
  }

  @SuppressWarnings("ReturnValueIgnored") // of the run that warms up
  private void measure(String name, int size, IntToDoubleFunction seconds) {
    System.err.println("Measuring " + name);
    seconds.applyAsDouble(size); // warms up
    List<Round> measured =
        Stream.generate(() ->
                new Round(
                    seconds.applyAsDouble(1),
                    seconds.applyAsDouble(size),
                    seconds.applyAsDouble(FACTOR * size)))
            .limit(rounds)
            .toList();
    Function<Round, Double> usual = round -> 1e6 * round.usual / size;
    Function<Round, Double> tenfold = round -> 1e6 * round.tenfold / FACTOR / size;
    report
        .line("The cost of a unit at ten times the size, over its cost at the usual size")
        .put("Row", name)
        .put("N", Report.count(size))
        .put("One, s", median(measured, Round::fixed))
        .put("N, s", median(measured, Round::usual))
        .put("10 N, s", median(measured, Round::tenfold))
        .put("Each of N, µs", median(measured, usual))
        .put("Each of 10 N, µs", median(measured, tenfold))
        .judge(
            Target.atMost(1),
            Samples.of(measured, round -> tenfold.apply(round) / usual.apply(round)),
            2,
            "×");
  }

  private static String median(List<Round> rounds, Function<Round, Double> figure) {
    return Report.number(Samples.of(rounds, figure).median(), 2);
  }

  private static double secondsSince(long start) {
    return (System.nanoTime() - start) / 1e9;
  }
}
