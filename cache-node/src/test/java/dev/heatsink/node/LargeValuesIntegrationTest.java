package dev.heatsink.node;

import static dev.heatsink.node.Wire.OK;
import static dev.heatsink.node.Wire.QUEUED;
import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.frames;
import static dev.heatsink.node.Wire.integer;
import static dev.heatsink.node.Wire.number;
import static dev.heatsink.node.Wire.pipeline;
import static dev.heatsink.node.Wire.run;
import static dev.heatsink.testkit.RawClient.bulk;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.core.resp.Inbox;
import dev.heatsink.testkit.RawClient;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Large strings pass through in pieces, and huge ones keep off the link that others share. */
class LargeValuesIntegrationTest {
  private static final String LARGE = value(3 << 20);
  private static final String HUGE = value(20 << 20);

  @AutoClose
  private final Rig rig = Rig.start(settings -> settings.originTimeout(Duration.ofSeconds(3)));

  private final RawClient client = rig.connect();

  @Test
  void aLargeReplyKeepsItsPlaceAmongCopiesAndWrites() {
    rig.onOrigin("SET hot a", "SET large " + LARGE);
    rig.copy(client, "GET hot");

    List<String> replies =
        pipeline(client, "GET hot", "GET large", "GET hot", "GET large", "SET hot b", "GET hot");

    assertSame(replies, bulk("a"), bulk(LARGE), bulk("a"), bulk(LARGE), OK, bulk("b"));
  }

  @Test
  void whatFollowsAHugeCommandWaitsBehindIt() {
    List<String> replies =
        pipeline(
            client,
            "SET a " + HUGE,
            "MULTI",
            "APPEND a " + HUGE,
            "STRLEN a",
            "EXEC",
            "GET a",
            "DEL a");

    String length = integer(2L * HUGE.length());
    assertSame(
        replies, OK, OK, QUEUED, QUEUED, "*2\r\n" + length + length, bulk(HUGE + HUGE), integer(1));
  }

  @Test
  void aKeyThatWasHugeIsNextReadOnALinkOfItsOwn() {
    rig.onOrigin("SET huge " + HUGE);
    assertSame(pipeline(client, "GET huge"), bulk(HUGE));
    run(client, "GET other");

    rig.proxy.holdRepliesFromRequest("huge");
    client.send("GET", "huge");
    Wire.eventually().until(() -> !rig.proxy.heldReplies().isEmpty());

    assertThat(rig.askOrigin("CLIENT LIST").lines().filter(line -> line.contains(" cmd=get ")))
        .hasSize(2);
    rig.proxy.release();
    assertSame(List.of(client.read()), bulk(HUGE));
  }

  @Test
  void aKeyThatWasHugeIsReadOnTheSharedLinkIfTheOriginTakesNoOther() {
    RawClient operator = rig.connectToOrigin();
    rig.onOrigin("SET huge " + HUGE);
    assertSame(pipeline(client, "GET huge"), bulk(HUGE));
    run(operator, "CONFIG SET maxclients 1");
    long rejected = rejectedConnections(operator);

    assertThat(call(client, "STRLEN huge")).isEqualTo(integer(HUGE.length()));
    assertThat(rejectedConnections(operator)).isGreaterThan(rejected);
  }

  private static long rejectedConnections(RawClient operator) {
    return Long.parseLong(
        call(operator, "INFO stats").replaceFirst("(?s).*rejected_connections:(\\d+).*", "$1"));
  }

  @Test
  void aCrowdThatReadsAHugeKeyDoesNotGetALinkEach() {
    run(client, "SET huge " + HUGE, "GET other");
    List<RawClient> crowd = Stream.generate(() -> rig.connect(3)).limit(100).toList();
    crowd.forEach(member -> run(member, "GET other"));
    long connections = rig.originInfo("total_connections_received");

    crowd.forEach(member -> member.send("STRLEN", "huge"));

    assertThat(crowd).allMatch(member -> member.read().equals(integer(HUGE.length())));
    assertThat(rig.originInfo("total_connections_received") - connections).isLessThan(40);
  }

  @ParameterizedTest
  @ValueSource(strings = {"PING", "WATCH other"})
  void moreRepliesThanANodeWouldHoldWaitForTheirReader(String choiceOfLink) {
    int reads = Inbox.MOST_BYTES / HUGE.length() + 3;
    try (Front front = new Front(rig.redis.uri())) {
      RawClient reader = front.connect();
      rig.onOrigin("SET huge " + HUGE);
      run(reader, "GET other", choiceOfLink);
      long before = rig.originInfo("cmdstat_get");

      reader.sendRaw(frames("GET huge").repeat(reads));
      Wire.eventually().until(() -> rig.originInfo("cmdstat_get") > before);
      // Behind them if they share a link, and otherwise for as long as they would take to cross.
      Wire.keepReading(Duration.ofSeconds(2), front.connect(), "GET other");

      String expected = bulk(HUGE);
      for (int i = 0; i < reads; i++) {
        assertSame(List.of(reader.read()), expected);
      }
      assertThat(call(reader, "PING")).isEqualTo(Wire.PONG);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"cut", "silent", "cut, own link"})
  void aClientWhoseReplyBreaksOffIsClosedAndGetsNothingElse(String fault) throws IOException {
    run(client, fault.endsWith("own link") ? "WATCH other" : "PING");
    beginSlowReply(client);

    if (fault.equals("silent")) {
      rig.proxy.goSilent();
    } else {
      rig.proxy.cut();
    }

    String rest = read(client, Integer.MAX_VALUE);
    assertThat(rest.length()).isLessThan(LARGE.length());
    assertThat(bulk(LARGE).startsWith("$" + rest)).isTrue();
  }

  @Test
  void aPushWaitsForTheEndOfAReply() throws IOException {
    RawClient listener = rig.connect(3);
    RawClient tracker = rig.connectToOrigin();
    run(tracker, "CLIENT TRACKING ON REDIRECT " + number(call(listener, "CLIENT ID")), "GET k");
    beginSlowReply(listener);

    rig.onOrigin("SET k new");
    String reply = "$" + read(listener, 300_000); // the push is delayed once, and these five times
    rig.proxy.delay(Duration.ZERO);
    reply += read(listener, bulk(LARGE).length() - reply.length());

    assertSame(List.of(reply), bulk(LARGE));
    assertThat(Wire.read(listener, 2))
        .contains(bulk("next"))
        .anyMatch(push -> push.startsWith(">"));
  }

  /** Returns once the reply's first byte has come, while the proxy still has most of it. */
  private void beginSlowReply(RawClient reader) throws IOException {
    rig.onOrigin("SET large " + LARGE, "SET next next");
    rig.proxy.delay(Duration.ofMillis(200));
    reader.sendRaw(frames("GET large", "GET next"));
    assertThat(reader.socket().getInputStream().read()).isEqualTo('$');
  }

  private static String read(RawClient reader, int mostBytes) throws IOException {
    return new String(reader.socket().getInputStream().readNBytes(mostBytes), ISO_8859_1);
  }

  // A failure must not print megabytes.
  private static void assertSame(List<String> replies, String... expected) {
    assertThat(replies).hasSameSizeAs(expected);
    for (int i = 0; i < expected.length; i++) {
      assertThat(replies.get(i).equals(expected[i])).as("reply " + i).isTrue();
    }
  }

  private static String value(int length) {
    return new Random(length)
        .ints(length / 8, 10_000_000, 100_000_000)
        .mapToObj(Integer::toString)
        .collect(Collectors.joining());
  }
}
