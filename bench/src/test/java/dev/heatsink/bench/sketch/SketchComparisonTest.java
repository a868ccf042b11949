package dev.heatsink.bench.sketch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class SketchComparisonTest {
  /** Distinct keys, but for one that takes a quarter of the fourth thousand. */
  private static final Requests BURSTY =
      new Requests(
          "bursty",
          IntStream.range(0, 6000)
              .mapToObj(i -> i / 1000 == 3 && i % 4 == 0 ? "sale|1" : "key" + i)
              .toList());

  @TempDir Path directory;

  @Test
  void printsAccuracyBurstsAndFalseAlarms() throws IOException {
    Path file = directory.resolve("t.csv");
    Stream<String> rows = BURSTY.keys().stream().map(key -> "get," + key);
    Files.write(file, Stream.concat(Stream.of("op,key"), rows).toList());
    StringWriter out = new StringWriter();

    int status =
        new CommandLine(new SketchComparison())
            .setOut(new PrintWriter(out))
            .execute("--width=2048", file.toString());

    assertThat(status).isZero();
    assertThat(out.toString())
        .contains("| t.csv | HeavyHitters, width 2048 |", "| t.csv | Space-Saving, ")
        .containsPattern("\\| sale\\\\\\|1 \\| 3,000 \\| 250 \\| 5\\d \\|")
        .contains("| 1,000,000 | 0 | 0 |");
  }

  @Test
  void givesSpaceSavingTheSameMemory() {
    List<Accuracy> pair = Accuracy.atEqualMemory(BURSTY, BURSTY.exactCounts(), 256);
    assertThat(pair.get(1).bytes()).isCloseTo(pair.get(0).bytes(), withinPercentage(3));
  }

  @Test
  void scoresWrongKeysAndWrongCounts() {
    Map<String, Long> exact = new HashMap<>();
    IntStream.rangeClosed(1, 200).forEach(i -> exact.put("key" + i, (long) i));
    Accuracy score = Accuracy.of("", "", Map.of("key101", 101.0, "key100", 150.0), exact);
    assertThat(score.recall()).isEqualTo(0.01);
    assertThat(score.meanError()).isEqualTo(0.25);
    assertThat(score.maxError()).isEqualTo(0.5);
  }

  @Test
  void reportsABurstTooSlowToBeHotAsMissed() {
    Burst burst = new Burst("sale|1", 3000, 250);
    assertThat(Burst.findAll(BURSTY)).containsExactly(burst);
    assertThat(burst.hotAfter(BURSTY, 100)).isEmpty();
  }

  @Test
  void refusesATraceWithoutRequests() throws IOException {
    Path file = Files.writeString(directory.resolve("t.csv"), "op,key\n");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Requests.read(file))
        .withMessageEndingWith("the trace has no requests");
  }
}
