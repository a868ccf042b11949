package dev.heatsink.faults;

import dev.heatsink.faults.check.Checker;
import dev.heatsink.faults.history.History;
import dev.heatsink.faults.stage.Origin;
import dev.heatsink.faults.stage.Stage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Carries out a plan. Each round is judged and forgotten before the next, so memory and disk stay
 * flat. The directory keeps the processes' logs, and a round that has an anomaly.
 */
final class Run {
  /** After this many rounds in a row that bring its goals no nearer, a run gives up. */
  private static final int MOST_IDLE_ROUNDS = 20;

  private final Plan plan;
  private final Path directory;
  private final Consumer<String> progress;
  private final Report report;
  private int rounds;

  Run(Plan plan, Path directory, Consumer<String> progress) {
    this.plan = plan;
    this.directory = directory;
    this.progress = progress;
    report = new Report(plan.origins());
  }

  Report execute() throws IOException {
    for (Origin.Kind kind : plan.origins()) {
      if (report.anomalies().isEmpty()) {
        Path logs = Files.createDirectory(directory.resolve(kind.name().toLowerCase(Locale.ROOT)));
        try (Stage stage = Stage.start(kind, plan.cast(), plan.seed(), logs)) {
          playRounds(kind, stage, logs);
        }
      }
    }
    return report;
  }

  private void playRounds(Origin.Kind kind, Stage stage, Path logs) throws IOException {
    int idle = 0;
    for (long left = shortfall(kind); left > 0 && report.anomalies().isEmpty(); ) {
      playRound(kind, stage, logs.resolve("round-" + ++rounds));
      idle = shortfall(kind) < left ? 0 : idle + 1;
      left = shortfall(kind);
      if (idle == MOST_IDLE_ROUNDS) {
        throw new IllegalStateException(
            "the run makes no progress; not exercised: " + report.unexercised(kind));
      }
    }
  }

  private void playRound(Origin.Kind kind, Stage stage, Path files) throws IOException {
    History history = new Round(plan, kind, stage, rounds, files, report).play();
    report.count(kind, history, Checker.judge(history), stage.allNodes());
    progress.accept(
        "%s, round %d: %d operations and %d faults so far"
            .formatted(
                kind, rounds, report.get(kind, Report.ANSWERED), report.get(kind, Report.FAULTS)));
    if (report.anomalies().isEmpty()) {
      try (Stream<Path> all = Files.walk(files)) {
        for (Path file : all.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  /** Returns a number that is zero once this origin has had its share of everything. */
  private long shortfall(Origin.Kind kind) {
    int shares = plan.origins().size();
    return Math.max(0, plan.operations() - shares * report.get(kind, Report.ANSWERED))
        + Math.max(0, plan.faults() - shares * report.get(kind, Report.FAULTS))
        + report.unexercised(kind).size();
  }
}
