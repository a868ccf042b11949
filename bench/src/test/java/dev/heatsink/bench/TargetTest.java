package dev.heatsink.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.bench.report.Samples;
import dev.heatsink.bench.report.Target;
import java.util.List;
import org.junit.jupiter.api.Test;

class TargetTest {
  @Test
  void judgesByTheMedianAndOwnsUpToBadRounds() {
    assertThat(Target.atLeast(2).verdict(samples(3.0, 2.0, 2.5))).isEqualTo("met");
    assertThat(Target.atLeast(2).verdict(samples(3.0, 1.0, 2.5))).contains("not in every round");
    assertThat(Target.atLeast(2).verdict(samples(9.0, 1.0, 1.8, 2.1))).contains("missed");
    assertThat(Target.atMost(100).verdict(samples(Double.POSITIVE_INFINITY))).contains("missed");
  }

  private static Samples samples(Double... figures) {
    return Samples.of(List.of(figures), figure -> figure);
  }
}
