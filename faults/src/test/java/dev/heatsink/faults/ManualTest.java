package dev.heatsink.faults;

import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.heatsink.testkit.manual.Call;
import dev.heatsink.testkit.manual.Manual;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Parses the manual's calls of {@code scripts/faults}, which would take minutes to run. */
class ManualTest {
  @ParameterizedTest
  @MethodSource
  void theCallParses(Call call) {
    assertThatNoException().isThrownBy(() -> Faults.commandLine().parseArgs(call.toArray()));
  }

  static List<Call> theCallParses() {
    return Manual.callsOf("scripts/faults");
  }
}
