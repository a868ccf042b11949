package dev.heatsink.core.link;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.embedded.EmbeddedChannel;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class LinkTest {
  private static final Duration TIMEOUT = Duration.ofMinutes(1);

  private long now = Duration.ofDays(1).toNanos();
  private int bytesTaken;
  private final EmbeddedChannel channel = new EmbeddedChannel();
  private final Loop loop = new Loop(channel.eventLoop(), () -> now);

  @Test
  void aFullServersLastWordsAreNotTakenForAReply() {
    Link link = new Link(loop, channel, TIMEOUT);
    CompletableFuture<Reply> reply = link.ask(Resp.command("SELECT", "1"));
    channel.runPendingTasks();

    channel.writeInbound(Unpooled.copiedBuffer("-ERR max number of clients reached\r\n", US_ASCII));

    assertThat(reply).isCompletedExceptionally();
    assertThat(link.closeReason()).isEqualTo("ERR max number of clients reached");
    channel.finishAndReleaseAll();
  }

  @Test
  void aPositionThatGetsNoCommandEndsTheLink() {
    Link link = new Link(loop, channel, TIMEOUT);
    CompletableFuture<Reply> before = link.ask(Resp.command("GET", "a"));
    link.reserve(
        new Draft() {
          @Override
          public int writeTo(ByteBuf out) {
            throw new OutOfMemoryError("no room");
          }

          @Override
          public void onReply(long position, Reply reply) {
            throw new AssertionError("it got another's reply");
          }
        });

    channel.runPendingTasks();

    assertThat(link.closeReason()).contains("no room");
    assertThat(before).isCompletedExceptionally();
  }

  @Test
  void aHugeCommandIsNotGivenUpWhileTheServerTakesIt() {
    Link link = new Link(loop, channel, TIMEOUT);
    channel.pipeline().addFirst(new SlowWire());
    int bytes = 8 << 20;

    link.sendInSlices(Unpooled.wrappedBuffer(new byte[bytes]), Receiver.NOBODY);
    while (bytesTaken < bytes && link.isOpen()) {
      channel.runPendingTasks();
    }

    assertThat(link.isOpen()).isTrue();
    assertThat(now - link.openedAt()).isGreaterThan(5 * TIMEOUT.toNanos());
    pass(TIMEOUT);
    channel.runPendingTasks();
    assertThat(link.closeReason()).startsWith("no reply");
  }

  private void pass(Duration time) {
    now += time.toNanos();
    channel.advanceTimeBy(time.toNanos(), TimeUnit.NANOSECONDS);
  }

  private final class SlowWire extends ChannelOutboundHandlerAdapter {
    @Override
    public void write(ChannelHandlerContext context, Object slice, ChannelPromise written) {
      bytesTaken += ((ByteBuf) slice).readableBytes();
      ((ByteBuf) slice).release();
      pass(TIMEOUT.dividedBy(4));
      written.trySuccess();
    }
  }
}
