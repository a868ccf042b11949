package dev.heatsink.core.link;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.core.resp.Reply;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HandshakeTest {
  @ParameterizedTest
  @CsvSource({"7.0.15, false", "7.2.0, false", "7.2.4, true", "7.4.0, true", "9.1.0, true"})
  void fieldsMayExpireOnNewOriginsAndOnAValkeyThatPosesAsAnOldOne(String version, boolean may) {
    EmbeddedChannel channel = new EmbeddedChannel();
    Link link = new Link(new Loop(channel.eventLoop()), channel, Duration.ofMinutes(1));
    CompletableFuture<Handshake> handshake =
        Handshake.run(link, Identity.ANONYMOUS.withResp3(true));
    channel.runPendingTasks();

    String hello = "%1\r\n" + Reply.bulk("version") + Reply.bulk(version);
    channel.writeInbound(Unpooled.copiedBuffer(hello, US_ASCII));

    assertThat(handshake.join().mayExpireFields()).isEqualTo(may);
    channel.finishAndReleaseAll();
  }
}
