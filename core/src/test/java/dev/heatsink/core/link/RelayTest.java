package dev.heatsink.core.link;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RelayTest {
  private final Random random = new Random(1);
  private final List<String> received = new ArrayList<>();
  private final StringBuilder unfinished = new StringBuilder();
  private int pieces;

  @Test
  void anySplitOfTheBytesGivesTheSameReplies() {
    EmbeddedChannel channel = new EmbeddedChannel();
    Link link = new Link(new Loop(channel.eventLoop()), channel, Duration.ofMinutes(1));
    List<String> replies = Stream.generate(this::someReply).limit(2000).toList();
    replies.forEach(_ -> link.send(Resp.command("GET", "k"), new Taker(random.nextInt(4) > 0)));
    channel.runPendingTasks();

    byte[] stream = String.join("", replies).getBytes(ISO_8859_1);
    for (int at = 0, length; at < stream.length; at += length) {
      length = Math.min(stream.length - at, 1 + random.nextInt(1 << random.nextInt(17)));
      channel.writeInbound(Unpooled.wrappedBuffer(stream, at, length));
      assertThat(link.isIdle()).isEqualTo(at + length == stream.length);
    }

    assertThat(received.equals(replies)).isTrue();
    assertThat(pieces).isGreaterThan(1000);
    channel.finishAndReleaseAll();
  }

  private String someReply() {
    String value = "$9\r\n".repeat(random.nextInt(10_000)) + random.nextInt();
    return switch (random.nextInt(4)) {
      case 0 -> "$-1\r\n";
      case 1 -> "*1\r\n" + Reply.bulk(value);
      default -> Reply.bulk(value).toString();
    };
  }

  private final class Taker implements Relay {
    private final boolean takesPieces;

    Taker(boolean takesPieces) {
      this.takesPieces = takesPieces;
    }

    @Override
    public boolean takesPieces() {
      return takesPieces;
    }

    @Override
    public void onPiece(long position, ByteBuf piece, int size, boolean last) {
      assertThat(takesPieces).isTrue();
      pieces++;
      unfinished.append(piece.toString(ISO_8859_1));
      assertThat(unfinished.length() == size).isEqualTo(last);
      if (last) {
        onReply(position, Reply.of(unfinished.toString().getBytes(ISO_8859_1)));
        unfinished.setLength(0);
      }
    }

    @Override
    public void onReply(long position, Reply reply) {
      received.add(reply.toString());
      assertThat(position).isEqualTo(received.size());
    }
  }
}
