package dev.heatsink.server;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ConnectionTest {
  private final EmbeddedChannel channel = new EmbeddedChannel(new ChannelInboundHandlerAdapter());
  private Connection connection;

  @BeforeEach
  void connect() {
    Connection.serve(
        channel,
        served -> {
          connection = served;
          return new Unserved();
        });
  }

  @AfterEach
  void disconnect() {
    channel.finishAndReleaseAll();
  }

  @Test
  void repliesGoOutAtTheEndOfEachTurn() {
    for (int turn = 0; turn < 2; turn++) {
      reply("+one\r\n");
      assertThat(sent()).isEmpty();
      channel.runPendingTasks();
      assertThat(sent()).isEqualTo("+one\r\n");
    }
  }

  @Test
  void aLargeReplyGoesAtOnceBehindThoseThatWait() {
    String large = "x".repeat(100_000);
    reply("+one\r\n");
    reply(large);
    assertThat(sent()).isEqualTo("+one\r\n" + large);
  }

  @Test
  void closingSendsWhatWaits() {
    reply("+one\r\n");
    connection.close();
    assertThat(sent()).isEqualTo("+one\r\n");
  }

  @Test
  void aConnectionThatHasJustClosedHoldsNothing() {
    channel
        .pipeline()
        .addFirst(
            new ChannelInboundHandlerAdapter() {
              @Override
              public void channelInactive(
                  ChannelHandlerContext context) {} // a socket reports it later
            });

    connection.close();

    assertThat(connection.bufferedBytes()).isZero();
  }

  private void reply(String text) {
    connection.out().writeCharSequence(text, US_ASCII);
    connection.flush();
  }

  private String sent() {
    StringBuilder text = new StringBuilder();
    for (ByteBuf bytes = channel.readOutbound(); bytes != null; bytes = channel.readOutbound()) {
      text.append(bytes.toString(US_ASCII));
      bytes.release();
    }
    return text.toString();
  }
}
