package dev.heatsink.core.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplyTest {
  @ParameterizedTest
  @CsvSource({
    "PLAIN, _/, $-1/",
    "NULL_ARRAY, _/, *-1/",
    "NULL_ARRAY, *1/_/, *1/$-1/",
    "PLAIN, *3/#t/#f/(123/, *3/:1/:0/$3/123/",
    "PLAIN, =7/txt:a_b/, $3/a_b/",
    "PLAIN, %1/$1/_/~1/-ERR no/, *2/$1/_/*1/-ERR no/",
    "PAIRS, '*2/*2/$1/a/,1.5/*2/$1/b/,inf/', *4/$1/a/$3/1.5/$1/b/$3/inf/",
    "PAIRS, '*2/$1/a/,2/', *2/$1/a/$1/2/",
    "PAIRS, *0/, *0/"
  })
  void takesItsResp2Shape(Shape shape, String resp3, String resp2) {
    assertThat(shape.toResp2(Reply.of(frame(resp3)))).hasToString(resp2.replace("/", "\r\n"));
  }

  @Test
  void endsOnlyWithItsLastByte() {
    byte[] bytes = frame("*3/|1/+a/+b/%1/$4/:1//*-1/$0//~0/");
    FrameScanner scanner = new FrameScanner();
    for (int arrived = 0; arrived < bytes.length; arrived++) {
      assertThat(scanner.end(bytes, 0, arrived)).isEqualTo(FrameScanner.INCOMPLETE);
    }
    assertThat(scanner.end(bytes, 0, bytes.length)).isEqualTo(bytes.length);
  }

  @Test
  void mayBeNestedDeeperThanAnyStack() {
    byte[] bytes = frame("*1/".repeat(1_000_000) + "_/");
    assertThat(new FrameScanner().end(bytes, 0, bytes.length)).isEqualTo(bytes.length);
    assertThat(Shape.PLAIN.toResp2(Reply.of(bytes)).toString()).endsWith("*1\r\n$-1\r\n");
  }

  private static byte[] frame(String text) {
    return text.replace("/", "\r\n").getBytes(ISO_8859_1);
  }
}
