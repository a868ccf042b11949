package dev.heatsink.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScoresTest {
  // Redis 7.0 prints seventeen digits instead, so these cannot be part of the contract.
  @ParameterizedTest
  @CsvSource({
    "-0, -0",
    "0.1, 0.1",
    "0.30000000000000004, 0.30000000000000004",
    "-1234.5678, -1234.5678",
    "1e18, 1000000000000000000",
    "1e19, 1e+19",
    "12345678901234567890, 12345678901234567000",
    "0.000001, 0.000001",
    "0.00001234, 1.234e-5",
    "1700000000.1234567, 1.7000000001234567e+9",
    "-1.5e300, -1.5e+300",
    "5e-324, 5e-324"
  })
  void printsTheShortestDigitsInTheLayoutOfRedis(String given, String printed) {
    assertThat(Scores.format(Scores.parse(given))).isEqualTo(printed);
  }
}
