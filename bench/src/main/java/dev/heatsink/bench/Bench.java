package dev.heatsink.bench;

import dev.heatsink.bench.limits.LimitsCommand;
import dev.heatsink.bench.limits.SoakCommand;
import dev.heatsink.bench.report.Page;
import dev.heatsink.bench.report.Report;
import dev.heatsink.bench.ring.RingCommand;
import dev.heatsink.bench.sdk.SdkCommand;
import dev.heatsink.bench.sketch.SketchComparison;
import dev.heatsink.bench.testbed.Program;
import dev.heatsink.bench.testbed.Server;
import dev.heatsink.bench.testbed.Testbed;
import dev.heatsink.bench.trace.Replay;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParseResult;

/** The command behind {@code scripts/bench}. Tables go to stdout, and progress to stderr. */
@Command(
    name = "scripts/bench",
    description = "Measures a node beside Redis and twemproxy, and prints Markdown tables.",
    mixinStandardHelpOptions = true,
    subcommands = {
      GrowthCommand.class,
      IsolationCommand.class,
      LimitsCommand.class,
      SoakCommand.class,
      ReplayCommand.class,
      RingCommand.class,
      SdkCommand.class,
      SketchComparison.class,
      TierCommand.class
    })
public final class Bench implements Runnable {
  @Option(names = "--rounds", paramLabel = "N", description = "Rounds for each row (default: 5).")
  private int rounds = 5;

  @Option(
      names = "--redis",
      paramLabel = "PROGRAM",
      description = "Another Redis or Valkey to compare with. The fastest counts, row by row.")
  private List<String> otherRedis = new ArrayList<>();

  @Option(
      names = "--baseline",
      paramLabel = "LAUNCHER",
      description = "The heatsink command of another build, to compare with as well.")
  private @Nullable String baseline;

  @Option(
      names = "--page",
      paramLabel = "FILE",
      description = "Replace the figures and charts of this page, such as docs/benchmarks.md.")
  private @Nullable Path pageFile;

  @Option(
      names = "--only",
      paramLabel = "ROW",
      arity = "1..*",
      split = ",",
      completionCandidates = Rows.class,
      description =
          "Run only these rows, where * is anything; put -- before any trace: ${COMPLETION-CANDIDATES}.")
  private List<String> only = new ArrayList<>();

  @Parameters(paramLabel = "TRACE", description = "A trace to replay as well.")
  private List<Path> traces = new ArrayList<>();

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Bench()).setExecutionExceptionHandler(Bench::explain).execute(args));
  }

  @Override
  public void run() {
    if (rounds < 1) {
      throw new IllegalArgumentException("--rounds must be at least 1");
    }
    Page page = pageFile == null ? null : new Page(pageFile, "figures");
    List<Program> redis =
        Stream.concat(Stream.of(Program.REDIS), otherRedis.stream().map(Program::named)).toList();
    redis.forEach(Program::require);
    Program.require(Program.TWEMPROXY, Program.TASKSET, Program.LAUNCHER);
    List<Replay> replays = traces.stream().map(Replay::of).toList();
    List<Row> rows = only.isEmpty() ? Rows.all(replays) : Rows.named(Rows.all(replays), only);

    Report report = new Report();
    String preface;
    try {
      try (Testbed testbed =
          new Testbed(
              new Testbed.Options(
                  rounds, redis, baseline == null ? null : Program.named(baseline)))) {
        preface = testbed.describe();
        measure(testbed, rows, report);
      }
      if (only.isEmpty()) {
        replays.forEach(replay -> ReplayCommand.measure(replay, report));
      }
      report.listShortfalls();
    } finally {
      report.print(System.out);
    }
    if (page != null) {
      page.write(preface, report);
    }
  }

  private static void measure(Testbed testbed, List<Row> rows, Report report) {
    long start = System.nanoTime();
    System.err.println("Warming the node up");
    rows.forEach(row -> row.rehearse(testbed));
    for (int i = 0; i < rows.size(); i++) {
      Set<Server> needed = EnumSet.of(Server.BASELINE);
      rows.subList(i, rows.size()).forEach(row -> needed.addAll(row.servers()));
      testbed.keepOnly(needed);
      long seconds = Duration.ofNanos(System.nanoTime() - start).toSeconds();
      System.err.printf("%4d s: %s%n", seconds, rows.get(i).name());
      rows.get(i).measure(testbed, report);
    }
  }

  /** Bad input and failing servers get a message; anything else is a bug, and gets a trace. */
  private static int explain(Exception failure, CommandLine command, ParseResult parsed)
      throws Exception {
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
    if (cause instanceof IllegalArgumentException
        || cause instanceof IllegalStateException
        || cause instanceof UncheckedIOException) {
      command.getErr().println("bench: " + cause.getMessage());
      return 1;
    }
    throw failure;
  }
}
