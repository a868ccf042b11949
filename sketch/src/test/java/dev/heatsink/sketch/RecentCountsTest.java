package dev.heatsink.sketch;

import static dev.heatsink.sketch.Keys.MILLIS;
import static dev.heatsink.sketch.Keys.SECOND;
import static dev.heatsink.sketch.Keys.hash;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecentCountsTest {
  private static final int WIDTH = 32_768;
  private static final long KEY = hash(-1);

  private final RecentCounts counts = new RecentCounts(WIDTH, 3, Duration.ofMillis(500));

  @ParameterizedTest
  @ValueSource(longs = {0, -7 * SECOND, Long.MAX_VALUE - 600 * MILLIS})
  void coversTheCurrentAndThePreviousWindowFromAnyOrigin(long origin) {
    assertThat(counts.add(KEY, origin)).isEqualTo(1);
    assertThat(counts.add(KEY, origin + 499 * MILLIS)).isEqualTo(2);
    assertThat(counts.add(KEY, origin + 500 * MILLIS)).isEqualTo(3);
    assertThat(counts.estimate(KEY, origin + 999 * MILLIS)).isEqualTo(3);
    assertThat(counts.estimate(KEY, origin + 1000 * MILLIS)).isEqualTo(1);
    assertThat(counts.estimate(KEY, origin + 1500 * MILLIS)).isZero();
  }

  @Test
  void isEmptyAfterAnIdleGap() {
    counts.add(KEY, 0);
    counts.add(KEY, 600 * MILLIS);
    assertThat(counts.add(KEY, 3600 * SECOND)).isEqualTo(1);
  }

  @Test
  void timeSteppingBackChangesNothing() {
    counts.add(KEY, 10 * SECOND);
    assertThat(counts.add(KEY, 0)).isEqualTo(2);
    assertThat(counts.add(KEY, 10 * SECOND)).isEqualTo(3);
  }

  @Test
  void rotatesAfterHalfTheWidthInAdditions() {
    counts.add(KEY, 0);
    for (int i = 1; i < WIDTH; i++) {
      counts.add(hash(1), 0);
    }
    assertThat(counts.estimate(KEY, 0)).isEqualTo(1);
    counts.add(hash(1), 0);
    assertThat(counts.estimate(KEY, 0)).isZero();
  }

  @Test
  void aWindowStartedEarlyLastsItsFullTime() {
    counts.add(hash(1), 0);
    for (int i = 0; i < WIDTH / 2; i++) {
      counts.add(hash(1), 400 * MILLIS);
    }
    counts.add(KEY, 400 * MILLIS);
    assertThat(counts.estimate(KEY, 1399 * MILLIS)).isEqualTo(1);
    assertThat(counts.estimate(KEY, 1400 * MILLIS)).isZero();
  }

  @Test
  void neverUndercountsAndOvercountsByLessThanOneOnAverage() {
    int[] exact = new int[100_000];
    IntSupplier ids = Keys.zipf(exact.length, 0.8, 1);
    long excess = 0;
    for (int i = 0; i < WIDTH; i++) {
      int id = ids.getAsInt();
      long error = counts.add(hash(id), 0) - ++exact[id];
      assertThat(error).isNotNegative();
      excess += error;
    }
    assertThat(excess).isLessThan(WIDTH);
  }

  @ParameterizedTest
  @ValueSource(longs = {1_000, 30_000, 1_000_000, 100_000_000})
  void uniformTrafficStaysColdAtAnyRate(long perSecond) {
    IntSupplier ids = Keys.uniform(1_000_000, perSecond);
    int warm = 0;
    for (int i = 0; i < 1_000_000; i++) {
      if (counts.add(hash(ids.getAsInt()), i * SECOND / perSecond) >= 8) {
        warm++;
      }
    }
    assertThat(warm).isLessThan(10);
  }

  @Test
  void addingMakesNoGarbage() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    int additions = 1_000_000;
    long before = threads.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < additions; i++) {
      counts.add(KEY * i, i * 1000L);
    }
    long allocated = threads.getCurrentThreadAllocatedBytes() - before;
    assertThat(before).isPositive();
    assertThat(allocated).isLessThan(additions);
  }

  @Test
  void namesTheBadArgument() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new RecentCounts(0, 3, Duration.ofSeconds(1)))
        .withMessage("width must be positive, but is 0");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new RecentCounts(64, 3, Duration.ZERO))
        .withMessageStartingWith("window must be");
  }
}
