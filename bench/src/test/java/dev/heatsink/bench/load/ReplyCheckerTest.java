package dev.heatsink.bench.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplyCheckerTest {
  private static final Exchange[] SCRIPT = {
    Exchange.get("k", "abc"), Exchange.racingIncrement("n")
  };

  @Test
  void countsRepliesHoweverTheyAreSplit() {
    byte[] stream = bytes("$3 abc :9 $3 abc :10 ");
    for (int size = 1; size <= stream.length; size++) {
      ReplyChecker checker = new ReplyChecker(SCRIPT, 0);
      int replies = 0;
      for (int at = 0; at < stream.length; at += size) {
        byte[] piece = Arrays.copyOfRange(stream, at, Math.min(at + size, stream.length));
        replies += checker.accept(piece, piece.length);
      }
      assertThat(replies).isEqualTo(4);
      assertThat(checker.increments()).isEqualTo(2);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          $3 abd              | but got '$3 abd'
          $-1                 | but got '$-1'
          -ERR                | but got '-ERR'
          $3 abc -ERR         | expected a count, but got '-ERR'
          $3 abc :1x          | expected a count, but got ':1x'
          $3 abc :5 $3 abc :5 | expected a count above 5, but got 5
          """)
  void refusesAWrongReply(String replies, String message) {
    byte[] stream = bytes(replies + " ");
    assertThatIllegalStateException()
        .isThrownBy(() -> new ReplyChecker(SCRIPT, 0).accept(stream, stream.length))
        .withMessageContaining(message);
  }

  private static byte[] bytes(String lines) {
    return lines.replace(" ", "\r\n").getBytes(ISO_8859_1);
  }
}
