package dev.heatsink.faults;

import static dev.heatsink.faults.stage.Origin.Kind.CLUSTER;
import static dev.heatsink.faults.stage.Origin.Kind.STANDALONE;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.io.CleanupMode.ON_SUCCESS;

import dev.heatsink.faults.check.Verdict.Anomaly;
import dev.heatsink.faults.stage.Sabotage;
import dev.heatsink.faults.stage.Stage.Cast;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A run goes on until it has what it came for, so a slow machine only makes these take longer. */
@Timeout(300)
class RunIntegrationTest {
  private static final int HASTE = 4;

  @TempDir(cleanup = ON_SUCCESS)
  Path directory;

  @Test
  void aShortRunOnAClusterHasNoAnomaly() throws IOException {
    Set<Fault> all = EnumSet.allOf(Fault.class);
    Cast cast = new Cast(2, 2, null);
    Plan plan = new Plan(1, 30_000, 10, List.of(CLUSTER), all, cast, ofSeconds(9), HASTE);

    Report report = new Run(plan, directory, _ -> {}).execute();

    assertThat(report.anomalies()).as("see %s", directory).isEmpty();
    assertThat(report.unexercised(CLUSTER)).isEmpty();
    assertThat(report.get(CLUSTER, Report.FAULTS)).isGreaterThanOrEqualTo(10);
    assertThat(report.toMarkdown()).contains("| **Anomalies** | 0 | 0 |");
  }

  // A run ends at its first anomaly, which now and then is of another rule. A write that runs twice
  // shows in a counter or in a salted total, whichever is hit first.
  @ParameterizedTest
  @CsvSource({
    "NO_BARRIERS, DELAY_LINKS, 2, ORDER",
    "REPLAY, DROP_LINKS, 2, ONCE|TOTAL",
    "UNGUARDED_SETTLE, DELAY_LINKS, 5, TOTAL"
  })
  void itCatches(Sabotage sabotage, Fault fault, int seconds, String rules) throws IOException {
    Cast cast = new Cast(1, 1, sabotage);
    List<Anomaly> found = new ArrayList<>();
    Predicate<Anomaly> expected = anomaly -> anomaly.rule().name().matches(rules);
    for (int seed = 1; seed <= 10 && found.stream().noneMatch(expected); seed++) {
      Plan plan =
          new Plan(
              seed,
              200_000,
              10,
              List.of(STANDALONE),
              Set.of(fault),
              cast,
              ofSeconds(seconds),
              HASTE);
      Path logs = Files.createDirectory(directory.resolve("seed-" + seed));
      found.addAll(new Run(plan, logs, _ -> {}).execute().anomalies());
    }

    assertThat(found).anyMatch(expected);
  }
}
