package dev.heatsink.bench.limits;

import static org.assertj.core.api.Assertions.assertThatNoException;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The trials in small, on one node. Those that compare times or wait for leases are left out. */
class LimitsIntegrationTest {
  @AutoClose private static final Lab LAB = Lab.quick();

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {
        "VALUE_STALLS",
        "COMMAND_STALLS",
        "OVERLOAD",
        "BACK_PRESSURE",
        "SALTS",
        "TRACKED_KEYS"
      })
  void passes(Trial trial) {
    assertThatNoException().isThrownBy(() -> trial.runIn(LAB));
  }
}
