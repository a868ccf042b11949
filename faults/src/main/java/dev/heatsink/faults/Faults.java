package dev.heatsink.faults;

import dev.heatsink.faults.stage.Origin;
import dev.heatsink.faults.stage.Sabotage;
import dev.heatsink.faults.stage.Stage;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The command behind {@code scripts/faults}. */
@Command(
    name = "faults",
    description = {
      "Run nodes, clients and Redis on loopback under faults, and judge what the clients saw.",
      "Exits with 1 at the first anomaly, and with 3 if the run cannot be completed."
    },
    exitCodeOnExecutionException = 3,
    sortOptions = false)
public final class Faults implements Callable<Integer> {
  private static final Duration ROUND = Duration.ofSeconds(12);

  @Spec
  @SuppressWarnings("NullAway.Init") // picocli sets it
  CommandSpec spec;

  @Option(names = "--seed", paramLabel = "N", description = "Chooses calls and faults (1).")
  long seed = 1;

  @Option(
      names = "--operations",
      paramLabel = "N",
      description = "Run until at least this many are answered (10000000).")
  long operations = 10_000_000;

  @Option(names = "--faults", paramLabel = "N", description = "And this many faults (500).")
  int faults = 500;

  @Option(
      names = "--origin",
      paramLabel = "KIND",
      split = ",",
      description = "${COMPLETION-CANDIDATES}; each gets an equal share (all).")
  Set<Origin.Kind> origins = EnumSet.allOf(Origin.Kind.class);

  @Option(
      names = "--only",
      paramLabel = "FAULT",
      split = ",",
      description = "The faults to choose from: ${COMPLETION-CANDIDATES} (all).")
  Set<Fault> repertoire = EnumSet.allOf(Fault.class);

  @Option(
      names = "--haste",
      paramLabel = "N",
      description = "Makes faults come N times as often (1).")
  int haste = 1;

  @Option(
      names = "--sabotage",
      paramLabel = "KIND",
      description = "Break the nodes, to see the run fail: ${COMPLETION-CANDIDATES}.")
  @Nullable Sabotage sabotage;

  @Option(names = "--help", usageHelp = true, description = "Show this text.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(commandLine().execute(arguments));
  }

  static CommandLine commandLine() {
    return new CommandLine(new Faults()).setCaseInsensitiveEnumValuesAllowed(true);
  }

  @Override
  public Integer call() throws IOException {
    require(operations >= 0 && faults >= 0, "--operations and --faults must not be negative");
    require(haste > 0, "--haste must be positive");
    for (Origin.Kind origin : origins) {
      require(
          repertoire.stream().anyMatch(fault -> fault.appliesTo(origin)),
          "none of those faults applies to " + origin);
    }
    Plan plan =
        new Plan(
            seed,
            operations,
            faults,
            List.copyOf(origins),
            repertoire,
            new Stage.Cast(3, 2, sabotage),
            ROUND,
            haste);
    Path directory = Files.createTempDirectory("heatsink-faults");
    PrintWriter log = spec.commandLine().getErr();
    log.println("Seed " + seed + ". Logs, and a round with an anomaly, stay in " + directory);
    Report report = new Run(plan, directory, log::println).execute();
    spec.commandLine().getOut().println(report.toMarkdown());
    report.anomalies().forEach(one -> log.println(one.rule() + ": " + one.evidence()));
    return report.anomalies().isEmpty() ? 0 : 1;
  }

  private void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new ParameterException(spec.commandLine(), otherwise);
    }
  }
}
