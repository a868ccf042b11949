package dev.heatsink.core.copy;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.core.link.Link;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.CommandParser;
import dev.heatsink.core.resp.Key;
import dev.heatsink.core.resp.Resp;
import dev.heatsink.core.resp.Shape;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FieldExpiryTest {
  private final EmbeddedChannel channel = new EmbeddedChannel();
  private final Loop loop = new Loop(channel.eventLoop(), Duration.ofDays(1)::toNanos);
  private final Link link = new Link(loop, channel, Duration.ofDays(1));
  private final Copies copies =
      new Copies(
          loop,
          link,
          Copies.Tracking.KEYS_AND_FIELDS,
          new Copies.Policy(
              new CopyBudget(loop, 100_000), new Staleness(Map.of()), new CopyPause()));

  @AfterEach
  void disconnect() {
    channel.finishAndReleaseAll();
  }

  @ParameterizedTest
  @CsvSource({
    "hget h a, *1 :-2, _, true",
    "hget h a, *1 :-2, $1 v, false",
    "hexists h a, *1 :-2, :0, true",
    "hexists h a, *1 :-2, :1, false",
    "hmget h a b, *2 :-1 :-2, *2 $1 v _, true",
    "hmget h a b, *2 :-1 :-2, *2 $1 v $1 w, false"
  })
  void aFieldInItsLastMillisecondIsNotCopied(
      String read, String ttls, String reply, boolean copied) {
    String[] words = read.split(" ");
    byte[] frame = Resp.command(words);
    CommandParser parser = new CommandParser();
    parser.parse(frame, 0, frame.length);
    ReadKind kind = new ReadKind(words[0], Shape.PLAIN, ReadKind.Fields.NAMED);
    Copy copy =
        copies.fill(Key.of("h".getBytes(US_ASCII)), kind, parser.command(), copies.newReader());
    channel.runPendingTasks();

    String replies = String.join(" ", "+OK :-1", ttls, reply, "").replace(" ", "\r\n");
    channel.writeInbound(Unpooled.copiedBuffer(replies, US_ASCII));

    assertThat(link.answered()).isEqualTo(copy.position());
    assertThat(copy.placeFor(copies.newReader(), loop.now()) != Copy.NOWHERE).isEqualTo(copied);
  }
}
