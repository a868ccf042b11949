package dev.heatsink.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class KeyTextTest {
  @Test
  void keepsPrintableText() {
    assertThat(KeyText.of("café:商品 {1}".getBytes(UTF_8))).isEqualTo("café:商品 {1}");
  }

  @Test
  void escapesWhatCouldSteerATerminalOrPassForAnotherKey() {
    assertThat(KeyText.of("a\n\033[2J\\x41\u202e".getBytes(UTF_8)))
        .isEqualTo("a\\x0a\\x1b[2J\\\\x41\\xe2\\x80\\xae");
    assertThat(KeyText.of(new byte[] {'k', (byte) 0xe9, 0})).isEqualTo("k\\xe9\\x00");
  }
}
