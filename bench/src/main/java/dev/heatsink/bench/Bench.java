package dev.heatsink.bench;

import dev.heatsink.bench.limits.LimitsCommand;
import dev.heatsink.bench.limits.SoakCommand;
import dev.heatsink.bench.ring.RingCommand;
import dev.heatsink.bench.sdk.SdkCommand;
import dev.heatsink.bench.sketch.SketchComparison;
import dev.heatsink.bench.testbed.Program;
import dev.heatsink.bench.testbed.Testbed;
import dev.heatsink.bench.trace.Replay;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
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
  private static final Duration WARM_UP = Duration.ofSeconds(20);

  @Option(names = "--rounds", paramLabel = "N", description = "Rounds for each row (default: 7).")
  private int rounds = 7;

  @Option(
      names = "--only",
      paramLabel = "ROW",
      arity = "1..*",
      split = ",",
      completionCandidates = Rows.class,
      description = "Run only these rows; put -- before any trace: ${COMPLETION-CANDIDATES}.")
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
    List<Row> rows = only.isEmpty() ? Rows.ALL : Rows.named(only);
    Program.require(Program.REDIS, Program.TWEMPROXY, Program.TASKSET, Program.LAUNCHER);
    List<Replay> replays = traces.stream().map(Replay::of).toList();

    Report report = new Report();
    try {
      measure(rows, report);
      replays.forEach(replay -> ReplayCommand.measure(replay, report));
    } finally {
      report.print(System.out);
    }
  }

  private void measure(List<Row> rows, Report report) {
    System.err.println("Starting the servers and warming the node up");
    try (Testbed testbed = new Testbed(rounds)) {
      // Repeated, because a later workload makes the JVM discard code compiled for an earlier one.
      long end = System.nanoTime() + WARM_UP.toNanos();
      do {
        rows.forEach(row -> row.warmUp(testbed));
      } while (System.nanoTime() < end);
      testbed.pin();
      for (Row row : rows) {
        System.err.println("Measuring " + row.name());
        row.measure(testbed, report);
      }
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
