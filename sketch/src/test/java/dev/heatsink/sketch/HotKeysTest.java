package dev.heatsink.sketch;

import static dev.heatsink.sketch.Keys.MILLIS;
import static dev.heatsink.sketch.Keys.SECOND;
import static dev.heatsink.sketch.Keys.key;
import static dev.heatsink.sketch.Measure.BYTES;
import static dev.heatsink.sketch.Measure.READS;
import static dev.heatsink.sketch.Measure.WRITES;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class HotKeysTest {
  private static final int STAR = -1;

  private final HeavyHitters hitters = HeavyHitters.builder().build();

  @ParameterizedTest
  @CsvSource({
    "READS, 1, 0, 10, 50",
    "WRITES, 0, 1, 10, 50",
    "BYTES, 1, 0, 50000, 20",
    "READS, 64, 0, 10, 16",
    "READS, 256, 0, 10, 16",
    "READS, 5000, 0, 10, 1"
  })
  void oneKeyAloneIsHotFromTheRecordThatCrossesTheThreshold(
      Measure measure, long reads, long writes, long bytes, int records) {
    for (int i = 1; i < records; i++) {
      hitters.record(key(STAR), reads, writes, bytes, 0);
    }
    assertThat(hot(0)).isEmpty();

    hitters.record(key(STAR), reads, writes, bytes, 0);
    assertThat(Stream.of(READS, WRITES, BYTES).filter(hitters.top(0).getFirst()::isHot))
        .containsExactly(measure);
  }

  @ParameterizedTest
  @CsvSource({
    "100000, 1000, 50", // the floor
    "100000, 1000000, 1000", // 0.1%
    "1000, 1000000, 10000", // ten times the mean
    "10, 1000000, 50000" // 5%
  })
  void anExactCountMustBeBigAndStandOut(int keys, long total, double least) {
    for (int i = 0; i < keys; i++) {
      hitters.record(key(i), 1, 0, 0, 0);
    }
    assertThat(hitters.leastHotReads(total, 0)).isBetween(0.9 * least, 1.1 * least);
  }

  @ParameterizedTest
  @CsvSource({"45, 50, false", "55, 50, true", "12, 10, true"})
  void aSteadyKeyDoesNotFlickerAcrossRotations(int perSecond, int minHotRate, boolean hot) {
    HeavyHitters floored = HeavyHitters.builder().minHotRate(minHotRate).build();
    for (int i = 0; i < 5 * perSecond; i++) {
      long now = i * SECOND / perSecond;
      floored.record(key(STAR), 1, 0, 0, now);
      if (now >= SECOND) {
        assertThat(floored.top(now).getFirst().isHot()).isEqualTo(hot);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "100, 16, true",
    "100, 30, false",
    "10000, 500, true",
    "1000000, 500, true",
    "1000000, 1100, false"
  })
  void aKeyMustStandOutFromTheRest(int otherKeys, int oneIn, boolean hot) {
    IntSupplier others = Keys.uniform(otherKeys, 1);
    for (int i = 0; i < 200_000; i++) {
      hitters.record(key(i % oneIn == 0 ? STAR : others.getAsInt()), 1, 0, 0, i * 5000L);
    }
    assertThat(hot(SECOND)).isEqualTo(hot ? List.of(STAR) : List.of());
  }

  @Test
  void aBurstIsHotAtOnceAndCoolsWhileOtherTrafficGoesOn() {
    IntSupplier others = Keys.uniform(10_000, 1);
    List<Long> hotAtMillis = new ArrayList<>();
    for (long millis = 0; millis < 4000; millis++) {
      for (int i = 0; i < 10; i++) {
        boolean burst = millis >= 2010 && millis < 2110 && i < 2;
        hitters.record(key(burst ? STAR : others.getAsInt()), 1, 0, 0, millis * MILLIS);
      }
      if (hot(millis * MILLIS).equals(List.of(STAR))) {
        hotAtMillis.add(millis);
      }
    }
    assertThat(hotAtMillis.getFirst()).isBetween(2030L, 2040L);
    assertThat(hotAtMillis.getLast()).isBetween(3000L, 3250L);
  }

  @Test
  void hotKeysComeBeforeBusierOnesThatAreNot() {
    for (int i = 0; i < 20; i++) {
      hitters.record(key(1), 2, 0, 1, 0);
      hitters.record(key(STAR), 1, 0, 100_000, 0);
    }
    assertThat(hitters.top(0)).map(Keys::id).containsExactly(STAR, 1);
  }

  static List<Arguments> uniformTraffic() {
    List<Arguments> cases = new ArrayList<>();
    for (int keys : new int[] {100, 10_000, 1_000_000}) {
      for (int samplesPerSecond : new int[] {10, 300, 5000, 100_000}) {
        for (int weight : new int[] {1, 16, 256}) {
          cases.add(Arguments.of(keys, samplesPerSecond, weight));
        }
      }
    }
    return cases;
  }

  @ParameterizedTest
  @MethodSource("uniformTraffic")
  void nothingIsHotInUniformTraffic(int keys, int samplesPerSecond, int weight) {
    IntSupplier ids = Keys.uniform(keys, samplesPerSecond + weight);
    int nextLook = 0;
    for (int i = 0; i < 2 * samplesPerSecond; i++) {
      long now = i * SECOND / samplesPerSecond;
      int writes = i % 20 == 0 ? weight : 0;
      hitters.record(key(ids.getAsInt()), weight - writes, writes, weight * 10_000L, now);
      // Looks after every sample at first, where chance matters most, and then less often.
      if (i == nextLook) {
        assertThat(hot(now)).isEmpty();
        nextLook += 1 + i / 20;
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"100, 2000", "3000, 50000"})
  void switchingToSamplingMakesNothingHot(int keys, int perSecond) {
    IntSupplier ids = Keys.uniform(keys, 1);
    for (int i = 0; i < perSecond; i++) {
      hitters.record(key(ids.getAsInt()), 1, 0, 0, i * SECOND / perSecond);
    }
    for (long now = SECOND; now < 2 * SECOND; now += 2 * MILLIS) {
      hitters.record(key(ids.getAsInt()), 256, 0, 0, now);
      assertThat(hot(now)).isEmpty();
    }
  }

  private List<Integer> hot(long now) {
    return hitters.top(now).stream().filter(HeavyHitter::isHot).map(Keys::id).toList();
  }
}
