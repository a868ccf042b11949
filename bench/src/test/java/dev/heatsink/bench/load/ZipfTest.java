package dev.heatsink.bench.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ZipfTest {
  private static final int DRAWS = 200_000;

  @ParameterizedTest
  @CsvSource({"1.2, 1, 0.231", "1.2, 10, 0.569", "1.2, 100, 0.831", "0, 100, 0.1", "0, 1000, 1"})
  void topKeysOfAThousandGetTheirShare(double skew, int top, double share) {
    Zipf zipf = new Zipf(1_000, skew);
    SplittableRandom random = new SplittableRandom(7);
    long hits = IntStream.range(0, DRAWS).filter(_ -> zipf.next(random) < top).count();
    assertThat((double) hits / DRAWS).isCloseTo(share, within(0.005));
  }
}
