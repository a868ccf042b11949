package dev.heatsink.node;

import static dev.heatsink.node.Wire.NIL;
import static dev.heatsink.node.Wire.OK;
import static dev.heatsink.node.Wire.PONG;
import static dev.heatsink.node.Wire.bulks;
import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.frames;
import static dev.heatsink.node.Wire.inBackground;
import static dev.heatsink.node.Wire.integer;
import static dev.heatsink.node.Wire.pipeline;
import static dev.heatsink.node.Wire.read;
import static dev.heatsink.testkit.RawClient.bulk;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RawClient;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Odd sizes, bad bytes and unusual uses of a socket. */
class ProtocolIntegrationTest {
  @AutoClose private static final Rig RIG = Rig.start();

  private final RawClient client = RIG.connect();

  @ParameterizedTest(name = "RESP{0}")
  @ValueSource(ints = {2, 3})
  void valuesOfSizesAroundBufferBoundariesComeBackIntact(int protocol) {
    RawClient reader = RIG.connect(protocol);
    Random random = new Random(protocol);
    long hits = RIG.metric(Front.COPY_HITS);

    for (int size : sizesAroundPowersOfTwo()) {
      byte[] bytes = new byte[size];
      random.nextBytes(bytes);
      String value = new String(bytes, ISO_8859_1);
      String key = "sized:" + protocol + ":" + size;

      assertThat(reader.call("SET", key, value)).isEqualTo(OK);
      List<String> replies = reader.pipeline(Collections.nCopies(11, List.of("GET", key)));
      replies.add(reader.call("GETDEL", key));
      assertThat(replies.stream().allMatch(bulk(value)::equals)).as("%d bytes", size).isTrue();
    }
    assertThat(RIG.metric(Front.COPY_HITS)).isGreaterThan(hits);
  }

  @Test
  void aRequestMayArriveOneByteAtATime() {
    String requests = frames("SET slow value", "MGET slow slow") + "GET slow\r\n";

    requests.chars().forEach(next -> client.sendRaw(Character.toString(next)));

    assertThat(read(client, 3)).containsExactly(OK, bulks("value", "value"), bulk("value"));
  }

  @Test
  void mgetWithoutKeysIsAnArityErrorOnAConnectionThatStaysOpen() {
    assertThat(pipeline(client, "MGET", "PING"))
        .containsExactly("-ERR wrong number of arguments for 'mget' command\r\n", PONG);
  }

  @ParameterizedTest(name = "input {index}")
  @MethodSource
  void malformedInputGetsRedisOwnErrorAndHarmsNobodyElse(String input) {
    RawClient origin = RIG.connectToOrigin();
    RawClient offender = RIG.connect();
    origin.sendRaw(frames("GET absent") + input);
    offender.sendRaw(frames("GET absent") + input);

    List<String> replies = read(offender, 2);

    assertThat(replies).isEqualTo(read(origin, 2));
    assertThat(replies.get(1)).startsWith("-ERR Protocol error");
    assertThat(offender.isClosedByServer()).isTrue();
    assertThat(call(client, "GET absent")).isEqualTo(NIL);
  }

  static Stream<String> malformedInputGetsRedisOwnErrorAndHarmsNobodyElse() {
    return Stream.of(
        "*x\r\n",
        "*99999999999\r\n",
        "*1\r\n:1\r\n",
        "*1\r\n$x\r\n",
        "*1\r\n$-1\r\n",
        "*2\r\n$3\r\nGET\r\n$9999999999\r\n",
        "GET \"unclosed\r\n",
        "GET 'unclosed\r\n");
  }

  @Test
  void anEndlessInlineCommandIsRefused() {
    client.sendRaw("x".repeat(64 * 1024 + 1));

    assertThat(client.read()).isEqualTo("-ERR Protocol error: too big inline request\r\n");
    assertThat(client.isClosedByServer()).isTrue();
  }

  @Test
  void aHalfClosedClientGetsItsReplies() throws IOException {
    RIG.proxy.holdReplies();
    try {
      client.sendRaw(frames("SET half 1", "INCR half", "GET half") + "*2\r\n$3\r\nDEL\r\n$4\r\nha");
      client.socket().shutdownOutput();
      Wire.eventually().until(() -> !RIG.proxy.heldReplies().isEmpty());
    } finally {
      RIG.proxy.release();
    }

    assertThat(read(client, 3)).containsExactly(OK, integer(2), bulk("2"));
    assertThat(client.isClosedByServer()).isTrue();
  }

  @Test
  void quitIsAnsweredInItsTurnAndEndsThePipeline() {
    client.sendRaw(frames("INCR quit", "QUIT", "INCR quit"));

    assertThat(read(client, 2)).containsExactly(integer(1), OK);
    assertThat(client.isClosedByServer()).isTrue();
    assertThat(RIG.askOrigin("GET quit")).isEqualTo(bulk("1"));
  }

  @Test
  void aClientMayWriteAHugePipelineBeforeItReads() {
    // About 20 MB each way, which is more than the sockets can hold.
    int pairs = 20_000;
    String padding = "x".repeat(1000);
    StringBuilder requests = new StringBuilder();
    for (int i = 0; i < pairs; i++) {
      requests.append(frames("SET huge " + i + padding, "GET huge"));
    }

    assertThat(
            inBackground(() -> {
              client.sendRaw(requests.toString());
              return null;
            }))
        .succeedsWithin(Duration.ofSeconds(40));

    for (int i = 0; i < pairs; i++) {
      assertThat(client.read() + client.read()).isEqualTo(OK + bulk(i + padding));
    }
  }

  /** Sizes at which either the value or its whole frame is about to fill a buffer. */
  private static int[] sizesAroundPowersOfTwo() {
    IntStream small =
        IntStream.rangeClosed(4, 14)
            .flatMap(power -> IntStream.rangeClosed((1 << power) - 16, (1 << power) + 1));
    IntStream large = IntStream.of(32_767, 32_768, 65_525, 65_526, 65_535, 65_536, 65_537, 1 << 20);
    return IntStream.concat(small, large).distinct().toArray();
  }
}
