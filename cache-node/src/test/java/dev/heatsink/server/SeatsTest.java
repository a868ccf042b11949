package dev.heatsink.server;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SeatsTest {
  @ParameterizedTest
  @CsvSource({"-1, 10000", "1048576, 10000", "4096, 3072", "512, 256", "100, 1"})
  void filesAreLeftForLinksToTheOrigin(long mostFiles, int seats) {
    assertThat(new Seats(Seats.DEFAULT, mostFiles).count()).isEqualTo(seats);
  }
}
