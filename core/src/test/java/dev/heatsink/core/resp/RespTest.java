package dev.heatsink.core.resp;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RespTest {
  @Test
  void writesNumbersOfEveryLength() {
    ByteBuf out = Unpooled.buffer(0);
    StringBuilder expected = new StringBuilder();
    LongStream.iterate(1, power -> 10 * power)
        .limit(19)
        .flatMap(n -> LongStream.of(n - 1, n, n + 1, -n, Long.MAX_VALUE / n, Long.MIN_VALUE / n))
        .forEach(number -> {
          Resp.writeNumber(out, ':', number);
          expected.append(':').append(number).append("\r\n");
        });
    assertThat(out.toString(US_ASCII)).isEqualTo(expected.toString());
  }
}
