package dev.heatsink.bench.sdk;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class RoundsTest {
  @Test
  void ratiosAreTakenWithinARoundAndJudgedByTheirMedian() {
    Rounds ratios = new Rounds(List.of(30.0, 10.0, 20.0)).over(new Rounds(List.of(1.0, 3.0, 2.0)));

    assertThat(ratios.medianText()).isEqualTo("10");
    assertThat(ratios.spreadText()).isEqualTo("3.33 to 30");
    assertThat(ratios.verdict(ratio -> ratio >= 3)).isEqualTo("met");
    assertThat(ratios.verdict(ratio -> ratio >= 10)).isEqualTo("met, not in every round");
    assertThat(ratios.verdict(ratio -> ratio >= 11)).isEqualTo("**missed**");
  }
}
