package dev.heatsink.bench.limits;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class SoakIntegrationTest {
  @Test
  void theTrafficLeaksNothingAndAPlantedLeakIsSeen() {
    try (Soak soak = new Soak(_ -> {})) {
      soak.runStage(Duration.ZERO);
      Memory clean = soak.runStage(Duration.ZERO);

      Memory hoarding = soak.node.order(NodeMain.Order.HOARD);
      assertThatIllegalStateException()
          .isThrownBy(() -> hoarding.requireFlatSince(clean))
          .withMessageContaining("memory grew");

      soak.node.order(NodeMain.Order.LEAK);
      assertThatIllegalStateException()
          .isThrownBy(() -> soak.runStage(Duration.ZERO))
          .withMessageContaining("LEAK:");
    }
  }
}
