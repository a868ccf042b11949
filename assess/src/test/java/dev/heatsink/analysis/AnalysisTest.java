package dev.heatsink.analysis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.heatsink.analysis.Findings.Burst;
import dev.heatsink.analysis.Findings.Count;
import dev.heatsink.analysis.Findings.Relief;
import dev.heatsink.analysis.Findings.Skew;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AnalysisTest {
  @Test
  void countsAreWithinTheBoundOfTheExactOnes() {
    SplittableRandom random = new SplittableRandom(7);
    Map<String, Long> exact = new HashMap<>();
    int rows = 100_000;
    Findings found =
        csv(
            rows,
            row -> {
              String key = "item:" + (long) Math.pow(1e6, random.nextDouble());
              exact.merge(key, 1L, Long::sum);
              return (row % 5 == 0 ? "set," : "get,") + key;
            });
    assertThat(found.writes()).isEqualTo(rows / 5);
    assertThat(found.keys())
        .allSatisfy(count ->
            assertThat(count.reads() + count.writes() - exact.get(count.name()))
                .isBetween(0L, 2L * rows / 32_768))
        .extracting(count -> exact.get(count.name()))
        .containsExactlyInAnyOrderElementsOf(
            exact.values().stream().sorted(Comparator.reverseOrder()).limit(10).toList());
    assertThat(found.distinctKeys()).isCloseTo(exact.size(), withinPercentage(5));
  }

  @Test
  void aBurstShowsThoughItsTotalIsSmall() {
    Findings found = csv(60_000, i -> "get," + (i / 1000 == 30 && i % 4 == 0 ? "viral" : i % 5000));
    assertThat(found.bursts()).extracting(Burst::name).containsExactly("viral");
    assertThat(found.bursts().getFirst().atSecond()).isBetween(3.0, 4.1);
  }

  @Test
  void aBusyTenantSkewsKeyRangesAndAHotKeyAllButTheBalancedRing() {
    Map<String, Double> tenant =
        skew(csv(20_000, i -> i % 2 == 0 ? "get,a:" + i / 2 % 500 : "get,b:" + i));
    assertThat(tenant.remove("key ranges")).isBetween(2.2, 2.7); // 4 * (1/2 + 1/2 * 2125/10000)
    assertThat(tenant.values()).allSatisfy(skew -> assertThat(skew).isLessThan(1.15));

    Map<String, Double> key = skew(csv(20_000, i -> i % 2 == 0 ? "get,hot" : "get,b:" + i));
    assertThat(key.remove("ring, balanced")).isLessThan(1.25);
    assertThat(key.values()).allSatisfy(skew -> assertThat(skew).isBetween(2.4, 2.6));
  }

  @Test
  void aHotKeyIsCopiedFromItsEighthReadAndABarrierVouchesForEachRound() {
    Relief relief = monitor(1000, 10, "GET a").relief();
    assertThat(relief.fromCopies()).isEqualTo(992);
    assertThat(relief.barriers()).isEqualTo(19);
    assertThat(relief.originCommands()).isEqualTo(8 + 2 + 19);
    assertThat(monitor(1000, 1000, "GET a").relief().share()).isNotPositive();
  }

  @Test
  void warmWritesOfOneRoundAreCombined() {
    assertThat(monitor(1000, 10, "INCR a").relief().originCommands()).isEqualTo(7 + 20);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"MULTI;GET a;INCR b;EXEC", "EVAL x 1 a;lua GET a", "SET a 1 NX", "GET a;DEL a"})
  void someHeatCannotBeHelped(String commands) {
    Findings found = monitor(1000, 10, commands.split(";"));
    assertThat(found.keys().getFirst().name()).isEqualTo("a");
    assertThat(found.relief().share()).isBetween(-0.1, 0.0);
  }

  @Test
  void countsEachKeyOfACommandAndWhatAScriptUses() {
    Findings found =
        monitor(
            1, 1, "MSET u:{7}:a 1 u:{7}:b 2", "EVAL x 1 u:{7}:a", "lua GET u:{7}:a", "GET \\x1b");
    assertThat(found.requests()).isEqualTo(3);
    assertThat(found.keys())
        .containsExactly(
            new Count("u:{7}:a", 1, 1, 0),
            new Count("\\x1b", 1, 0, 0),
            new Count("u:{7}:b", 0, 1, 0));
    assertThat(found.prefixes()).containsExactly(new Count("u:", 1, 2, 0));
    assertThat(found.tags()).containsExactly(new Count("{7}", 1, 2, 0));
  }

  @Test
  void anUnknownOpIsNamed() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> csv(1, _ -> "fetch,a"))
        .withMessageContaining("line 2: the op 'fetch'");
  }

  private static Map<String, Double> skew(Findings found) {
    return found.skew().stream().collect(toMap(Skew::placement, Skew::mostOverMean));
  }

  private static Findings csv(int rows, IntFunction<String> row) {
    return analyze(IntStream.range(0, rows).mapToObj(row).collect(joining("\n", "op,key\n", "\n")));
  }

  private static Findings monitor(int times, long microsApart, String... commands) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < times * commands.length; i++) {
      String command = commands[i % commands.length];
      long micros = i * microsApart;
      text.append(
          "%d.%06d [0 %s] %s\n"
              .formatted(
                  micros / 1_000_000,
                  micros % 1_000_000,
                  command.startsWith("lua ") ? "lua" : "127.0.0.1:1",
                  Arrays.stream(command.replace("lua ", "").split(" "))
                      .collect(joining("\" \"", "\"", "\""))));
    }
    return analyze(text.toString());
  }

  private static Findings analyze(String text) {
    return Analysis.of(
        "trace",
        new ByteArrayInputStream(text.getBytes(ISO_8859_1)),
        new Analysis.Options(4, 10, 1, 0, Duration.ofNanos(500_000)),
        _ -> {});
  }
}
