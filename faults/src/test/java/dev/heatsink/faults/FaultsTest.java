package dev.heatsink.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FaultsTest {
  @ParameterizedTest
  @CsvSource({
    "--operations -1, must not be negative",
    "--haste 0, must be positive",
    "--origin memcached, STANDALONE",
    "--origin sentinel --only reshard, none of those faults applies to SENTINEL"
  })
  void aWrongOptionIsRefusedWithItsReason(String options, String reason) {
    StringWriter errors = new StringWriter();

    int status = Faults.commandLine().setErr(new PrintWriter(errors)).execute(options.split(" "));

    assertThat(status).isEqualTo(2);
    assertThat(errors.toString()).contains(reason);
  }
}
