package dev.heatsink.node;

import static dev.heatsink.node.Wire.NIL;
import static dev.heatsink.node.Wire.OK;
import static dev.heatsink.node.Wire.PONG;
import static dev.heatsink.node.Wire.QUEUED;
import static dev.heatsink.node.Wire.bulks;
import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.eventually;
import static dev.heatsink.node.Wire.frames;
import static dev.heatsink.node.Wire.integer;
import static dev.heatsink.node.Wire.number;
import static dev.heatsink.node.Wire.pipeline;
import static dev.heatsink.node.Wire.read;
import static dev.heatsink.node.Wire.repeat;
import static dev.heatsink.node.Wire.run;
import static dev.heatsink.testkit.RawClient.bulk;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RawClient;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Commands that belong to one connection work although clients share links. */
class ConnectionStateIntegrationTest {
  @AutoClose private final Rig rig = Rig.start();
  private final RawClient client = rig.connect();
  private final RawClient other = rig.connect();

  @ParameterizedTest(name = "RESP{0}")
  @ValueSource(ints = {2, 3})
  void aSubscriberHearsWhatItWouldHearFromTheOrigin(int protocol) {
    RawClient through = rig.connect(protocol);
    RawClient straight = rig.connectToOrigin();
    run(straight, "HELLO " + protocol);
    Twins subscribers = new Twins(through, straight);

    subscribers.exchange(6, "GET k", "SUBSCRIBE a b", "PSUBSCRIBE n*", "SSUBSCRIBE s", "PING");
    assertThat(pipeline(other, "PUBLISH a 1", "PUBLISH news 2", "SPUBLISH s 3"))
        .containsOnly(integer(2));
    subscribers.exchange(3);
    subscribers.exchange(2, "GET k", "PING text");
    subscribers.exchange(5, "UNSUBSCRIBE a b", "PUNSUBSCRIBE", "SUNSUBSCRIBE", "GET k");
    subscribers.exchange(3, "SUBSCRIBE a", "RESET", "GET k");
    subscribers.exchange(2, "UNSUBSCRIBE", "SUBSCRIBE");
  }

  @Test
  void invalidationsReachAResp3ClientThatHasNotSubscribed() {
    RawClient listener = rig.connect(3);
    long id = Wire.number(call(listener, "CLIENT ID"));
    run(rig.connect(), "CLIENT TRACKING ON REDIRECT " + id, "GET watched");

    rig.onOrigin("SET watched v");

    assertThat(listener.read()).startsWith(">2").contains("invalidate", "watched");
  }

  @Test
  void aSubscriptionEndsWithItsClient() {
    run(client, "SUBSCRIBE news");
    assertThat(call(other, "PUBLISH news 1")).isEqualTo(integer(1));

    client.close();

    eventually().until(() -> call(other, "PUBLISH news 2").equals(integer(0)));
  }

  @Test
  void aSubscriberKeepsItsUserDatabaseAndName() {
    rig.onOrigin("ACL SETUSER app on >secret ~* &* +@all", "SELECT 2", "SET k two");
    run(client, "HELLO 3 AUTH app secret SETNAME me", "SELECT 2", "SUBSCRIBE news");

    assertThat(pipeline(client, "ACL WHOAMI", "GET k", "CLIENT GETNAME"))
        .containsExactly(bulk("app"), bulk("two"), bulk("me"));
  }

  @Test
  void aTrackingClientIsToldWhenAHotKeyChanges() {
    RawClient tracker = rig.connect(3);
    rig.onOrigin("SET k old");
    rig.copy(tracker, "GET k");
    assertThat(pipeline(tracker, "CLIENT TRACKING ON", "GET k")).containsExactly(OK, bulk("old"));

    run(other, "SET k new");

    assertThat(tracker.read()).isEqualTo(">2\r\n" + bulk("invalidate") + bulks("k"));
    assertThat(call(tracker, "GET k")).isEqualTo(bulk("new"));
  }

  @Test
  void invalidationsCanBeRedirectedToASubscriber() {
    RawClient listener = rig.connect();
    long id = number(call(listener, "CLIENT ID"));
    run(listener, "SUBSCRIBE __redis__:invalidate");
    run(client, "CLIENT TRACKING ON REDIRECT " + id, "GET k");

    run(other, "SET k v");

    assertThat(listener.read())
        .isEqualTo("*3\r\n" + bulk("message") + bulk("__redis__:invalidate") + bulks("k"));
  }

  @Test
  void aClientThatDoesNotTrackGetsNoPushes() {
    RawClient reader = rig.connect(3);
    rig.copy(reader, "GET k");

    rig.onOrigin("SET k v");

    assertThat(pipeline(reader, "GET k", "PING")).containsExactly(bulk("v"), PONG);
  }

  @Test
  void aBlockedClientHoldsUpItsOwnPipelineAndNobodyElse() {
    client.sendRaw(frames("SET k before", "BLPOP jobs 0", "SET k after"));
    assertThat(client.read()).isEqualTo(OK);
    rig.awaitOriginInfo("blocked_clients", 1);

    assertThat(pipeline(other, "GET k", "RPUSH jobs a"))
        .containsExactly(bulk("before"), integer(1));

    assertThat(read(client, 2)).containsExactly(bulks("jobs", "a"), OK);
  }

  @Test
  void aBlockedStreamReadIsWokenByTheNextEntry() {
    client.sendRaw(frames("XREAD BLOCK 0 STREAMS events $"));
    rig.awaitOriginInfo("blocked_clients", 1);

    run(other, "XADD events 1-1 f v");

    assertThat(client.read()).isEqualTo(rig.askOrigin("XREAD STREAMS events 0"));
  }

  @Test
  void aClientThatLeavesWhileBlockedTakesNoElement() {
    client.send("BLPOP", "jobs", "0");
    rig.awaitOriginInfo("blocked_clients", 1);

    client.close();

    rig.awaitOriginInfo("blocked_clients", 0);
    assertThat(pipeline(other, "RPUSH jobs a", "BLPOP jobs 1")).endsWith(bulks("jobs", "a"));
  }

  @Test
  void aBlockedClientCanBeUnblockedByItsId() {
    long id = number(call(client, "CLIENT ID"));
    client.send("BLPOP", "jobs", "0");
    rig.awaitOriginInfo("blocked_clients", 1);

    assertThat(call(other, "CLIENT UNBLOCK " + id)).isEqualTo(integer(1));
    assertThat(client.read()).isEqualTo("*-1\r\n");
  }

  @Test
  void aWatchOnAHotKeyNoticesAnotherClientsWrite() {
    rig.onOrigin("SET k old");
    rig.copy(client, "GET k");
    run(client, "WATCH k", "GET k");

    run(other, "SET k new");

    assertThat(pipeline(client, "GET k", "MULTI", "SET k mine", "EXEC"))
        .containsExactly(bulk("new"), OK, QUEUED, "*-1\r\n");
  }

  @Test
  void eachClientHasANameAndAnIdOfItsOwn() {
    run(client, "CLIENT SETNAME first");
    long id = number(call(client, "CLIENT ID"));

    assertThat(call(client, "CLIENT GETNAME")).isEqualTo(bulk("first"));
    assertThat(call(other, "CLIENT GETNAME")).isEqualTo(NIL);
    assertThat(number(call(other, "CLIENT ID"))).isNotEqualTo(id);
    assertThat(number(call(client, "CLIENT ID"))).isEqualTo(id);
    assertThat(call(client, "CLIENT INFO")).contains("id=" + id + " ", " name=first ");
    assertThat(call(other, "CLIENT LIST")).contains(" name=first ");
  }

  @Test
  void aClientCanBeKilledByItsId() {
    long id = number(call(client, "CLIENT ID"));

    assertThat(call(other, "CLIENT KILL ID " + id)).isEqualTo(integer(1));

    assertThat(client.isClosedByServer()).isTrue();
    assertThat(call(other, "GET k")).isEqualTo(NIL);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CLIENT SETNAME bad\nname",
        "CLIENT SETNAME",
        "CLIENT SETINFO LIB-NAME test",
        "CLIENT MAINT_NOTIFICATIONS ON",
        "CLIENT NO-EVICT ON",
        "CLIENT NO-TOUCH ON",
        "CLIENT GETREDIR",
        "CLIENT TRACKINGINFO",
        "CLIENT CACHING YES",
        "CLIENT TRACKING OFF",
        "CLIENT",
        "CLIENT NOSUCH",
        "HELLO 3 SETNAME",
        "READONLY",
        "COMMAND COUNT",
        "COMMAND DOCS get"
      })
  void otherConnectionCommandsAnswerAsTheOriginDoesAndLeaveCopiesExact(String command) {
    rig.copy(other, "GET k");

    assertThat(call(client, command)).isEqualTo(call(rig.connectToOrigin(), command));

    rig.onOrigin("SET k v");
    assertThat(repeat(other, 20, "GET k")).containsOnly(bulk("v"));
  }

  @Test
  void repliesCanBeSwitchedOff() {
    client.sendRaw(
        frames("INCR n", "CLIENT REPLY OFF", "INCR n", "CLIENT REPLY ON")
            + frames("CLIENT REPLY SKIP", "INCR n", "INCR n"));

    assertThat(read(client, 3)).containsExactly(integer(1), OK, integer(4));
  }

  @Test
  void aMonitorSeesAnotherClientsCommand() {
    run(other, "GET k");
    run(client, "MONITOR");

    run(other, "SET seen yes");

    eventually().until(() -> client.read().contains("\"SET\" \"seen\" \"yes\""));
  }

  @Test
  void scanVisitsEveryKey() {
    List<String> keys = IntStream.range(0, 200).mapToObj(i -> "key:" + i).toList();
    rig.onOrigin("DEBUG POPULATE " + keys.size());

    Set<String> seen = new HashSet<>();
    String cursor = "0";
    do {
      List<String> lines = call(client, "SCAN " + cursor + " COUNT 20").lines().toList();
      cursor = lines.get(2);
      lines.stream().filter(line -> line.startsWith("key:")).forEach(seen::add);
    } while (!cursor.equals("0"));

    assertThat(seen).containsExactlyInAnyOrderElementsOf(keys);
  }

  @Test
  void functionsAndCachedScriptsRunAndTheirWritesShow() {
    String library =
        """
        #!lua name=shop
        redis.register_function('sell', function(keys) return redis.call('decr', keys[1]) end)
        """;
    rig.onOrigin("SET stock 10");
    assertThat(client.call("FUNCTION", "LOAD", library)).isEqualTo(bulk("shop"));
    String sha =
        client.call("SCRIPT", "LOAD", "return redis.call('decr', KEYS[1])").split("\r\n")[1];
    rig.copy(client, "GET stock");

    assertThat(pipeline(client, "FCALL sell 1 stock", "GET stock"))
        .containsExactly(integer(9), bulk("9"));
    assertThat(pipeline(client, "EVALSHA " + sha + " 1 stock", "GET stock"))
        .containsExactly(integer(8), bulk("8"));
    assertThat(pipeline(client, "SCRIPT FLUSH", "EVALSHA " + sha + " 1 stock").get(1))
        .startsWith("-NOSCRIPT");
  }

  @Test
  void infoDescribesTheOrigin() {
    assertThat(call(client, "INFO server"))
        .startsWith("$")
        .contains("process_id:" + rig.redis.pid());
    assertThat(call(rig.connect(3), "INFO server")).startsWith("=");
  }

  /** A client of the node and one of the origin that do the same. */
  private record Twins(RawClient through, RawClient straight) {
    void exchange(int replies, String... commands) {
      through.sendRaw(frames(commands));
      straight.sendRaw(frames(commands));
      assertThat(read(through, replies)).isEqualTo(read(straight, replies));
    }
  }
}
