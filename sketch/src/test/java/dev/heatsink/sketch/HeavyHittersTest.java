package dev.heatsink.sketch;

import static dev.heatsink.sketch.Keys.MILLIS;
import static dev.heatsink.sketch.Keys.SECOND;
import static dev.heatsink.sketch.Keys.key;
import static dev.heatsink.sketch.Measure.BYTES;
import static dev.heatsink.sketch.Measure.READS;
import static dev.heatsink.sketch.Measure.WRITES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.openjdk.jol.info.GraphLayout;

/** Ranking, rates, ageing and memory. What counts as hot is in {@link HotKeysTest}. */
class HeavyHittersTest {
  private final HeavyHitters hitters = HeavyHitters.builder().build();

  @Test
  void listsTheUnionOfTheTopKeysByEachMeasure() {
    HeavyHitters one = HeavyHitters.builder().topK(1).build();
    one.record(key(0), 1, 1, 1, 0);
    one.record(key(1), 9, 0, 10, 0);
    one.record(key(2), 0, 5, 10, 0);
    one.record(key(3), 1, 0, 9000, 0);
    assertThat(one.top(0)).map(Keys::id).containsExactly(1, 2, 3);
  }

  @Test
  void theHotListIsTheHotPartOfTheTopList() {
    IntSupplier ids = Keys.zipf(100_000, 1.0, 4);
    for (int i = 0; i < 20_000; i++) {
      hitters.record(key(ids.getAsInt()), i % 2, 1 - i % 2, 100, i * SECOND / 20_000);
    }

    List<HeavyHitter> top = hitters.top(SECOND);
    List<String> hot = top.stream().filter(HeavyHitter::isHot).map(Object::toString).toList();
    assertThat(hot).hasSizeBetween(10, top.size() / 2);
    assertThat(hitters.hot(SECOND)).map(Object::toString).containsExactlyInAnyOrderElementsOf(hot);
  }

  @ParameterizedTest
  @CsvSource({"0.8, 1", "1.0, 2", "1.2, 3"})
  void namesTheTopHundredOfZipfTraffic(double alpha, long seed) {
    int[] exact = new int[100_000];
    IntSupplier ids = Keys.zipf(exact.length, alpha, seed);
    // Two windows of traffic, of which only the second should count.
    int perSecond = 200_000;
    for (int i = 0; i < 2 * perSecond; i++) {
      int id = ids.getAsInt();
      exact[id] += i / perSecond;
      hitters.record(key(id), 1, 0, 0, i * SECOND / perSecond);
    }
    int hundredth = IntStream.of(exact).sorted().toArray()[exact.length - 100];

    assertThat(hitters.top(2 * SECOND).subList(0, 100))
        .filteredOn(hitter -> exact[Keys.id(hitter)] >= hundredth)
        .hasSizeGreaterThanOrEqualTo(95);
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 1000, 60_000})
  void steadyRatesAreAccurateAtEveryPointOfARotation(int windowMillis) {
    HeavyHitters timed = HeavyHitters.builder().window(Duration.ofMillis(windowMillis)).build();
    IntSupplier others = Keys.uniform(1_000_000, 1);
    int perWindow = 50_000;
    double perSecond = perWindow / 100.0 * 1000 / windowMillis;
    for (int i = 0; i < 3 * perWindow; i++) {
      long now = i * (windowMillis * MILLIS / perWindow);
      timed.record(key(i % 100 == 0 ? -1 : others.getAsInt()), 2, 1, 300, now);
      if (i > perWindow && i % 997 == 0) {
        HeavyHitter first = timed.top(now).getFirst();
        assertThat(first.perSecond(READS)).isCloseTo(2 * perSecond, withinPercentage(2));
        assertThat(first.perSecond(WRITES)).isCloseTo(perSecond, withinPercentage(2));
        assertThat(first.perSecond(BYTES)).isCloseTo(300 * perSecond, withinPercentage(2));
      }
    }
  }

  @Test
  void aQuietKeyFadesAndLeaves() {
    hitters.record(key(1), 1000, 0, 0, 0);
    assertThat(hitters.top(SECOND).getFirst().perSecond(READS)).isEqualTo(1000);
    assertThat(hitters.top(1125 * MILLIS).getFirst().perSecond(READS)).isEqualTo(500);
    assertThat(hitters.top(1250 * MILLIS)).isEmpty();
  }

  @Test
  void anIdleGapForgetsEverything() {
    for (long now = 0; now < 2 * SECOND; now += MILLIS) {
      hitters.record(key(1), 1, 0, 0, now);
    }
    hitters.record(key(1), 1, 0, 0, 3600 * SECOND);
    assertThat(hitters.top(3600 * SECOND).getFirst().perSecond(READS)).isEqualTo(1);
  }

  @Test
  void aLeaderMakesWayOnceItHasFadedBelowAnother() {
    HeavyHitters one = HeavyHitters.builder().topK(1).build();
    one.record(key(1), 1000, 0, 0, 0);
    one.record(key(2), 300, 0, 0, SECOND);
    assertThat(one.top(SECOND)).map(Keys::id).containsExactly(1);
    one.record(key(2), 1, 0, 0, 1200 * MILLIS);
    assertThat(one.top(1200 * MILLIS)).map(Keys::id).containsExactly(2);
  }

  @Test
  void memoryDoesNotGrowWithTheNumberOfKeys() {
    // Lets JOL look inside records and lambdas.
    System.setProperty("jol.magicFieldOffset", "true");
    long empty = GraphLayout.parseInstance(hitters).totalSize();
    for (int id = 0; id < 300_000; id++) {
      byte[] key = Arrays.copyOf(key(id), 1024);
      hitters.record(key, id % 2, 1 - id % 2, id % 1000, id * 10_000L);
    }
    assertThat(empty).isLessThan(1_100_000);
    assertThat(GraphLayout.parseInstance(hitters).totalSize() - empty)
        .isBetween(128L * 1024, 3L * 128 * (1024 + 250));
  }

  @Test
  void aReturnedKeyIsTheCallersToChange() {
    hitters.record(key(1), 1, 0, 0, 0);
    hitters.top(0).getFirst().key()[0] = '2';
    assertThat(hitters.top(0)).map(Keys::id).containsExactly(1);
  }

  @Test
  void namesTheBadArgument() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> HeavyHitters.builder().topK(0).build())
        .withMessage("topK must be positive, but is 0");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> HeavyHitters.builder().minHotRate(Double.NaN).build())
        .withMessage("minHotRate must be positive, but is NaN");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> hitters.record(key(1), 1, 0, -1, 0))
        .withMessage("bytes must not be negative, but is -1");
    assertThat(hitters.top(0)).isEmpty();
  }
}
