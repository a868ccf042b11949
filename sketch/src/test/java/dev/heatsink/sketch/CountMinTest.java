package dev.heatsink.sketch;

import static dev.heatsink.sketch.Keys.hash;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CountMinTest {
  @ParameterizedTest
  @CsvSource({"64, 1, 0.0", "100, 2, 1.2", "256, 3, 0.6", "2048, 4, 0.0", "2048, 4, 1.0"})
  void staysWithinTheErrorBound(int width, int depth, double alpha) {
    CountMin sketch = new CountMin(width, depth, 7);
    long[] exact = new long[20_000];
    IntSupplier ids = Keys.zipf(exact.length, alpha, 1);
    SplittableRandom random = new SplittableRandom(2);
    for (int i = 0; i < 100_000; i++) {
      int id = ids.getAsInt();
      long amount = random.nextLong(1, 257);
      exact[id] += amount;
      sketch.add(hash(id), amount);
    }

    long[] errors =
        IntStream.range(0, exact.length)
            .mapToLong(id -> sketch.estimate(hash(id)) - exact[id])
            .sorted()
            .toArray();
    int confident = (int) (errors.length * (1 - Math.pow(2, -depth)));
    assertThat(errors[0]).isNotNegative();
    assertThat(errors[confident]).isLessThanOrEqualTo(2 * sketch.total() / width);
  }

  @Test
  void aClearedSketchAnswersLikeANewOne() {
    SplittableRandom random = new SplittableRandom(3);
    CountMin reused = new CountMin(64, 3, 7);
    for (int round = 0; round < 20; round++) {
      CountMin fresh = new CountMin(64, 3, 7);
      for (int i = random.nextInt(500); i > 0; i--) {
        long hash = hash(random.nextInt(300));
        long amount = random.nextLong(1000);
        assertThat(reused.estimate(hash)).isEqualTo(fresh.estimate(hash));
        assertThat(reused.add(hash, amount)).isEqualTo(fresh.add(hash, amount));
      }
      reused.clear();
    }
  }

  @Test
  void clearingAgainAndAgainNeverOverflows() {
    CountMin sketch = new CountMin(64, 3, 7);
    for (int round = 0; round < 20; round++) {
      sketch.add(hash(1), 1L << 60);
      assertThat(sketch.estimate(hash(1))).isEqualTo(1L << 60);
      sketch.clear();
    }
  }
}
