package dev.heatsink.node;

import static dev.heatsink.node.Wire.OK;
import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.frames;
import static dev.heatsink.node.Wire.integer;
import static dev.heatsink.node.Wire.keepReading;
import static dev.heatsink.node.Wire.pipeline;
import static dev.heatsink.node.Wire.read;
import static dev.heatsink.node.Wire.repeat;
import static dev.heatsink.node.Wire.run;
import static dev.heatsink.testkit.RawClient.bulk;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RawClient;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Through a node, nobody gains a right that the origin denies, or loses one that it grants. */
class RightsIntegrationTest {
  private static final Duration ABOUT_A_SECOND = Duration.ofMillis(1100);

  @AutoClose private final Rig rig = Rig.start();

  @BeforeEach
  void storeAValue() {
    rig.onOrigin("SET k v");
  }

  @Test
  void loggingInGoesAsItDoesOnTheOrigin() {
    rig.onOrigin("CONFIG SET requirepass secret", "ACL SETUSER app on >other ~* +@all");

    assertSameAsOrigin(
        "GET k",
        "PING",
        "SELECT 1",
        "MULTI",
        "HELLO 3",
        "CLIENT SETNAME x",
        "NOSUCH",
        "AUTH wrong",
        "GET k",
        "AUTH a b c",
        "AUTH secret",
        "GET k",
        "ACL WHOAMI",
        "AUTH app wrong",
        "ACL WHOAMI",
        "AUTH nobody other",
        "AUTH app other",
        "ACL WHOAMI",
        "HELLO 3 AUTH default wrong",
        "ACL WHOAMI",
        "GET absent",
        "RESET",
        "GET k");
    assertSameAsOrigin("SUBSCRIBE c", "GET k", "AUTH secret", "GET k");
  }

  @Test
  void helloLogsInNamesTheClientAndChangesTheProtocol() {
    rig.onOrigin("CONFIG SET requirepass secret", "ACL SETUSER app on >other ~* +@all");
    RawClient client = rig.connect();

    assertThat(call(client, "HELLO 3 AUTH app other SETNAME me")).startsWith("%");
    assertThat(pipeline(client, "ACL WHOAMI", "CLIENT GETNAME", "GET absent"))
        .containsExactly(bulk("app"), bulk("me"), "_\r\n");
  }

  @Test
  void aWrongPasswordIsRefusedThoughTheUserHasALinkAndCopies() {
    rig.onOrigin("CONFIG SET requirepass secret");
    rig.copy(logIn("+@all ~*"), "GET k");

    assertSameAsOrigin("AUTH app wrong", "GET k");
  }

  @Test
  void anOldPasswordStopsWorkingAtOnce() {
    rig.copy(logIn("+@all ~*"), "GET k");
    rig.onOrigin("ACL SETUSER app resetpass >changed");

    assertSameAsOrigin("AUTH app secret", "AUTH app changed", "GET k", "MULTI", "GET k", "EXEC");
  }

  @Test
  void copiesDoNotCrossUsers() {
    RawClient restricted = logIn("+@all ~public:*");
    rig.copy(restricted, "GET public:k");
    RawClient client = rig.connect();
    rig.copy(client, "GET k");

    assertThat(repeat(restricted, 20, "GET k")).allMatch(reply -> reply.startsWith("-NOPERM"));
    List<String> replies = pipeline(client, "GET k", "AUTH app secret", "GET k");
    assertThat(replies).startsWith(bulk("v"), OK).last().asString().startsWith("-NOPERM");
  }

  @ParameterizedTest
  @ValueSource(strings = {"+get", "+@all -ping", "+@all -pttl", "+@all -client|caching", "+@read"})
  void aUserWhoMayNotDoWhatCopiesNeedStillReadsExactly(String rights) {
    RawClient client = logIn(rights + " ~*");

    for (String value : List.of("first", "second", "third")) {
      rig.onOrigin("SET k " + value);
      assertThat(repeat(client, 20, "GET k")).containsOnly(bulk(value));
      assertThat(repeat(client, 20, "GET k")).containsOnly(bulk(value));
    }
  }

  @Test
  void aUserWithOnlyGetIsRefusedEverythingElse() {
    logIn("+get ~*");

    assertSameAsOrigin(
        "AUTH app secret",
        "GET k",
        "SET k x",
        "PING",
        "ECHO x",
        "SELECT 1",
        "GET k",
        "MULTI",
        "WATCH k",
        "CLIENT SETNAME x",
        "CLIENT GETNAME",
        "CLIENT ID",
        "INFO",
        "BLPOP list 1",
        "SUBSCRIBE c",
        "GET k");
  }

  @Test
  void aDeniedIncrIsNotSmuggledIntoAnAllowedIncrby() {
    RawClient client = logIn("+@all -incr ~*");
    rig.combine(client, "INCRBY n 1");
    rig.onOrigin("SET n 0");

    client.sendRaw(frames("INCRBY n 1", "INCR n", "INCR n").repeat(10));

    for (int i = 1; i <= 10; i++) {
      assertThat(client.read()).isEqualTo(integer(i));
      assertThat(read(client, 2)).allMatch(reply -> reply.startsWith("-NOPERM"));
    }
  }

  @Test
  void anAllowedIncrIsNotLostToADeniedIncrby() {
    RawClient client = logIn("+@all -incrby ~*");
    rig.combine(rig.connect(), "INCR n");
    rig.onOrigin("SET n 0");

    List<String> replies = repeat(client, 40, "INCR n");
    replies.addAll(repeat(client, 40, "INCR n"));

    assertThat(replies).isEqualTo(LongStream.rangeClosed(1, 80).mapToObj(Wire::integer).toList());
    assertThat(repeat(client, 10, "INCRBY n 1")).allMatch(reply -> reply.startsWith("-NOPERM"));
  }

  @Test
  void copiesMadeForGetDoNotAnswerADeniedMget() {
    RawClient client = logIn("+@all -mget ~*");
    rig.copy(client, "GET k");

    assertThat(repeat(client, 20, "MGET k k")).allMatch(reply -> reply.startsWith("-NOPERM"));
  }

  @Test
  void anAllowedMgetDoesNotOpenADeniedGet() {
    RawClient client = logIn("+@all -get ~*");

    for (int i = 0; i < 3; i++) {
      assertThat(repeat(client, 20, "MGET k k")).containsOnly(Wire.bulks("v", "v"));
      assertThat(call(client, "GET k")).startsWith("-NOPERM");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"-get", "resetkeys"})
  void withdrawnRightsShowWithinASecond(String change) {
    RawClient client = logIn("+@all ~*");
    rig.copy(client, "GET k");

    rig.onOrigin("ACL SETUSER app " + change);

    keepReading(ABOUT_A_SECOND, client, "GET k");
    assertThat(call(client, "GET k")).startsWith("-NOPERM");
  }

  @Test
  void aDeletedUserReadsNothingMore() {
    RawClient client = logIn("+@all ~*");
    rig.copy(client, "GET k");

    rig.onOrigin("ACL DELUSER app");

    client.send("GET", "k");
    assertThat(client.isClosedByServer() || client.read().startsWith("-")).isTrue();
  }

  @Test
  void aPasswordSetLaterLocksOutNewAnonymousClients() {
    RawClient early = rig.connect();
    rig.copy(early, "GET k");

    rig.onOrigin("CONFIG SET requirepass secret");

    assertThat(call(early, "GET k")).isEqualTo(bulk("v"));
    assertSameAsOrigin("GET k", "SET k x", "AUTH secret", "GET k");
  }

  @Test
  void aClientWithoutAPasswordCannotMakeTheNodeHoldALargeCommand() {
    rig.onOrigin("CONFIG SET requirepass secret");
    RawClient stranger = rig.connect();

    // The node may hang up before all of this is written.
    Wire.runInBackground(() -> stranger.sendRaw("*1\r\n$500000000\r\n" + "x".repeat(1 << 20)));

    assertThat(stranger.read()).startsWith("-NOAUTH");
    assertThat(stranger.isClosedByServer()).isTrue();
  }

  @Test
  void aHelloThatFailsHalfwayLendsItsUserToNobody() {
    rig.onOrigin("ACL SETUSER alice on >right ~* +@all");
    RawClient first = logIn("+@all ~*");

    assertThat(call(first, "HELLO 2 AUTH alice right AUTH alice wrong")).startsWith("-WRONGPASS");

    assertThat(call(first, "CLIENT INFO")).contains("user=");
    RawClient second = logIn("+@all ~*");
    assertThat(call(second, "ACL WHOAMI")).isEqualTo(bulk("app"));
  }

  @Test
  void aRightWithdrawnThroughTheNodeStopsCombinedIncrementsAtOnce() {
    RawClient client = logIn("+@all ~*");
    rig.combine(client, "INCR n");

    Wire.run(rig.connect(), "ACL SETUSER app -incr");

    assertThat(repeat(client, 20, "INCR n")).allMatch(reply -> reply.startsWith("-NOPERM"));
  }

  @Test
  void credentialsInTheOriginUriAreNotLentToClients() {
    rig.onOrigin("ACL SETUSER heatsink on >secret ~* +@all", "CONFIG SET requirepass other");
    String origin = "redis://heatsink:secret@127.0.0.1:" + rig.redis.port();
    NodeSettings settings =
        NodeSettings.builder().origin(origin).port(0).adminPort(0).threads(1).build();

    try (Node node = Node.start(settings);
        RawClient client = RawClient.connect(node.port())) {
      assertThat(pipeline(client, "GET k", "WATCH k", "BLPOP list 1", "CONFIG GET dir", "MONITOR"))
          .allMatch(reply -> reply.startsWith("-NOAUTH"));
      assertThat(pipeline(client, "AUTH other", "ACL WHOAMI")).containsExactly(OK, bulk("default"));
    }
  }

  private RawClient logIn(String rights) {
    rig.onOrigin("ACL SETUSER app on >secret " + rights);
    RawClient client = rig.connect();
    run(client, "AUTH app secret");
    return client;
  }

  /** Runs the commands on a new connection to the node, and on a new one to the origin. */
  private void assertSameAsOrigin(String... commands) {
    // One at a time: Redis 8.8 drops the error of a failed AUTH while earlier replies are unsent.
    RawClient origin = rig.connectToOrigin();
    List<String> expected = Stream.of(commands).map(command -> call(origin, command)).toList();
    List<String> actual = pipeline(rig.connect(), commands);
    SoftAssertions.assertSoftly(softly -> {
      for (int i = 0; i < commands.length; i++) {
        softly.assertThat(actual.get(i)).as("%d: %s", i, commands[i]).isEqualTo(expected.get(i));
      }
    });
  }
}
