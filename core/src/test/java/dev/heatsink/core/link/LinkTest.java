package dev.heatsink.core.link;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class LinkTest {
  @Test
  void aFullServersLastWordsAreNotTakenForAReply() {
    EmbeddedChannel channel = new EmbeddedChannel();
    Link link = new Link(new Loop(channel.eventLoop()), channel, Duration.ofMinutes(1));
    CompletableFuture<Reply> reply = link.ask(Resp.command("SELECT", "1"));
    channel.runPendingTasks();

    channel.writeInbound(Unpooled.copiedBuffer("-ERR max number of clients reached\r\n", US_ASCII));

    assertThat(reply).isCompletedExceptionally();
    assertThat(link.closeReason()).isEqualTo("ERR max number of clients reached");
    channel.finishAndReleaseAll();
  }
}
