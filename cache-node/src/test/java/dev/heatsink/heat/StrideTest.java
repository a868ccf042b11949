package dev.heatsink.heat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.IntSummaryStatistics;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StrideTest {
  private final Stride stride = new Stride();

  @Test
  void aBurstAfterQuietCostsFewSamplesAndIsStillCounted() {
    IntSummaryStatistics samples = sample(300_000);

    assertThat(samples.getCount()).isLessThan(4000);
    assertThat(samples.getSum()).isCloseTo(300_000, withinPercentage(15));
  }

  @Test
  void everyRequestCountsAgainOnceItIsQuiet() {
    sample(300_000);
    stride.fitTo(10);

    assertThat(sample(100).getCount()).isEqualTo(100);
  }

  private IntSummaryStatistics sample(int requests) {
    return IntStream.generate(stride::next)
        .limit(requests)
        .filter(weight -> weight > 0)
        .peek(_ -> stride.spend())
        .summaryStatistics();
  }
}
