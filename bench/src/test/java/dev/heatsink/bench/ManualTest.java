package dev.heatsink.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.manual.Call;
import dev.heatsink.testkit.manual.Manual;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;
import picocli.CommandLine.ParseResult;

/** Parses the manual's calls of {@code scripts/bench}, which would take minutes to run. */
class ManualTest {
  @ParameterizedTest
  @MethodSource
  void theCallParses(Call call) {
    ParseResult parsed = new CommandLine(new Bench()).parseArgs(call.toArray());
    assertThat(parsed.matchedPositionals())
        .as("traces, for which a misspelt subcommand would pass")
        .allSatisfy(traces -> assertThat(traces.stringValues()).containsOnly("TRACE..."));
    List<String> rows = parsed.matchedOptionValue("--only", List.of("*"));
    assertThat(Rows.named(Rows.all(List.of()), rows)).isNotEmpty();
  }

  static List<Call> theCallParses() {
    return Manual.callsOf("scripts/bench");
  }
}
