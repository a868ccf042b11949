package dev.heatsink.core.link;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.core.resp.Reply;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.util.Random;
import org.junit.jupiter.api.Test;

class OutboxTest {
  private final UnpooledByteBufAllocator allocator = new UnpooledByteBufAllocator(true);
  private final Outbox outbox = new Outbox(allocator);

  private record Text(String text) implements Draft {
    @Override
    public int writeTo(ByteBuf out) {
      out.writeCharSequence(text, US_ASCII);
      return 1;
    }

    @Override
    public void onReply(long position, Reply reply) {}
  }

  @Test
  void draftsKeepTheirPlacesAcrossChunks() {
    Random random = new Random(1);
    for (int flush = 0; flush < 20; flush++) {
      StringBuilder expected = new StringBuilder();
      long written = 0;
      for (int position = 1; position <= 2 * flush + 1; position++) {
        String text = "<" + position + "x".repeat(random.nextInt(50_000));
        expected.append(text);
        if (random.nextBoolean()) {
          outbox.leaveGap(position, new Text(text));
        } else {
          written += outbox.bytes().writeCharSequence(text, US_ASCII);
        }
      }
      assertThat(outbox.size()).isEqualTo(written);
      assertThat(takeAll()).isEqualTo(expected.toString());
      assertThat(outbox.size()).isZero();
    }
    assertThat(allocator.metric().usedDirectMemory()).isZero();
  }

  @Test
  void discardingFreesEveryChunk() {
    for (int i = 0; i < 3; i++) {
      outbox.bytes().writeZero(100_000);
    }
    outbox.discard();
    assertThat(outbox.isEmpty()).isTrue();
    assertThat(allocator.metric().usedDirectMemory()).isZero();
  }

  private String takeAll() {
    StringBuilder sent = new StringBuilder();
    while (!outbox.isEmpty()) {
      ByteBuf chunk = outbox.take(new Unanswered(), new Counters(), new Counters.Server());
      sent.append(chunk.toString(US_ASCII));
      chunk.release();
    }
    return sent.toString();
  }
}
