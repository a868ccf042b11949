package dev.heatsink.faults;

import static dev.heatsink.faults.stage.Origin.Kind.CLUSTER;
import static dev.heatsink.faults.stage.Origin.Kind.STANDALONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.io.CleanupMode.ON_SUCCESS;

import dev.heatsink.faults.check.Verdict.Anomaly;
import dev.heatsink.faults.check.Verdict.Rule;
import dev.heatsink.faults.stage.Origin;
import dev.heatsink.faults.stage.Sabotage;
import dev.heatsink.faults.stage.Stage.Cast;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A run goes on until it has what it came for, so a slow machine only makes these take longer. */
@Timeout(300)
class RunIntegrationTest {
  private static final int HASTE = 4;

  @TempDir(cleanup = ON_SUCCESS)
  Path directory;

  @Test
  void aShortRunOnAClusterHasNoAnomaly() throws IOException {
    Set<Fault> all = EnumSet.allOf(Fault.class);
    Report report = run(CLUSTER, 30_000, all, new Cast(2, 2, null), Duration.ofSeconds(9));

    assertThat(report.anomalies()).as("see %s", directory).isEmpty();
    assertThat(report.unexercised(CLUSTER)).isEmpty();
    assertThat(report.get(CLUSTER, Report.FAULTS)).isGreaterThanOrEqualTo(10);
    assertThat(report.toMarkdown()).contains("| **Anomalies** | 0 | 0 |");
  }

  @Test
  void itCatchesANodeWithoutBarriers() throws IOException {
    assertThat(breaches(Sabotage.NO_BARRIERS, Fault.DELAY_LINKS, 1, 2)).contains(Rule.ORDER);
  }

  @Test
  void itCatchesANodeThatReplaysWrites() throws IOException {
    assertThat(breaches(Sabotage.REPLAY, Fault.DROP_LINKS, 1, 2))
        .containsAnyOf(Rule.ONCE, Rule.TOTAL);
  }

  @Test
  void itCatchesASettleWithoutItsGuard() throws IOException {
    assertThat(breaches(Sabotage.UNGUARDED_SETTLE, Fault.DELAY_LINKS, 1, 5))
        .containsOnly(Rule.TOTAL);
  }

  private List<Rule> breaches(Sabotage sabotage, Fault fault, int nodes, int seconds)
      throws IOException {
    Cast cast = new Cast(nodes, 1, sabotage);
    Report report = run(STANDALONE, 300_000, Set.of(fault), cast, Duration.ofSeconds(seconds));
    return report.anomalies().stream().map(Anomaly::rule).toList();
  }

  private Report run(
      Origin.Kind origin, long operations, Set<Fault> faults, Cast cast, Duration round)
      throws IOException {
    Plan plan = new Plan(1, operations, 10, List.of(origin), faults, cast, round, HASTE);
    return new Run(plan, directory, progress -> {}).execute();
  }
}
