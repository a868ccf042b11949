package dev.heatsink.node;

import static dev.heatsink.node.Wire.LINK_ERROR;
import static dev.heatsink.node.Wire.NIL;
import static dev.heatsink.node.Wire.OK;
import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.callOnceLinked;
import static dev.heatsink.node.Wire.eventually;
import static dev.heatsink.node.Wire.frames;
import static dev.heatsink.node.Wire.integer;
import static dev.heatsink.node.Wire.number;
import static dev.heatsink.node.Wire.pipeline;
import static dev.heatsink.node.Wire.read;
import static dev.heatsink.node.Wire.run;
import static dev.heatsink.testkit.RawClient.bulk;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.FaultProxy;
import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A lost or silent origin means errors: never a replay, a stale copy or somebody else's reply. */
class LinkFailureIntegrationTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(2);

  @AutoClose private final Rig rig = Rig.start(settings -> settings.originTimeout(TIMEOUT));
  private final RawClient client = rig.connect();

  @Test
  void aCopyWhoseInvalidationWasLostWithTheLinkIsNotServed() {
    rig.onOrigin("SET k old");
    rig.copy(client, "GET k");
    rig.proxy.holdReplies();
    rig.onOrigin("SET k new");

    rig.proxy.cut();
    rig.proxy.release();

    assertThat(callOnceLinked(client, "GET k")).isEqualTo(bulk("new"));
  }

  @Test
  void theNextLinkTracksKeysAndKeepsTheUserAndDatabase() {
    rig.onOrigin("ACL SETUSER app on >secret ~* +@all", "SELECT 3", "SET k old");
    run(client, "AUTH app secret", "SELECT 3", "GET k");
    rig.proxy.cut();

    assertThat(callOnceLinked(client, "ACL WHOAMI")).isEqualTo(bulk("app"));
    assertThat(rig.copy(client, "GET k")).isEqualTo(bulk("old"));
    rig.onOrigin("SET k new");
    assertThat(call(client, "GET k")).isEqualTo(bulk("new"));
  }

  @Test
  void aSilentLinkGivesAnErrorInPlaceOfACopy() {
    rig.onOrigin("SET k old");
    rig.copy(client, "GET k");
    rig.proxy.goSilent();
    rig.onOrigin("SET k new");

    assertThat(call(client, "GET k")).startsWith(LINK_ERROR);

    rig.proxy.release();
    assertThat(callOnceLinked(client, "GET k")).isEqualTo(bulk("new"));
  }

  @Test
  void writesWhoseRepliesWereLostAreNotSentAgain() {
    long start = number(rig.combine(client, "INCR n"));
    rig.proxy.holdReplies();
    client.sendRaw(frames("INCR n").repeat(10));
    eventually().until(() -> number(rig.askOrigin("GET n")) == start + 10);

    rig.proxy.cut();
    rig.proxy.release();

    assertThat(read(client, 10)).allMatch(reply -> reply.startsWith(LINK_ERROR));
    assertThat(number(callOnceLinked(client, "GET n"))).isEqualTo(start + 10);
  }

  @Test
  void aRestartedOriginGetsNoneOfTheWritesThatWereInFlight() {
    rig.combine(client, "INCR n");
    rig.onOrigin("CLIENT PAUSE 60000 WRITE");
    client.sendRaw(frames("INCR n", "RPUSH log entry").repeat(50));
    rig.awaitOriginInfo("blocked_clients", 2); // these writes, and the node's to its directory

    rig.redis.kill();
    // A write that had yet to be sent could rightly go to a new server, so that starts afterwards.
    assertThat(read(client, 100)).allMatch(reply -> reply.startsWith(LINK_ERROR));
    rig.restartOrigin();

    assertThat(callOnceLinked(client, "DBSIZE")).isEqualTo(integer(0));
  }

  @Test
  void theLateReplyOfAScriptThatTimedOutReachesNobody() {
    RawClient other = rig.connect();
    run(other, "MSET mine mine theirs theirs");
    rig.proxy.holdReplies();

    assertThat(client.call("EVAL", "return 'late'", "0")).startsWith(LINK_ERROR);
    other.send("GET", "theirs");
    client.send("GET", "mine");
    rig.proxy.release();

    assertThat(other.read()).matches("(?s)\\$6\r\ntheirs\r\n|" + LINK_ERROR + ".*");
    assertThat(client.read()).matches("(?s)\\$4\r\nmine\r\n|" + LINK_ERROR + ".*");
    assertThat(callOnceLinked(other, "GET theirs")).isEqualTo(bulk("theirs"));
    assertThat(callOnceLinked(client, "GET mine")).isEqualTo(bulk("mine"));
  }

  @Test
  void blockedAndSubscribedClientsMayWaitLongerThanTheOriginTimeout() {
    RawClient subscriber = rig.connect();
    run(subscriber, "SUBSCRIBE news");

    assertThat(call(client, "BLPOP empty " + (TIMEOUT.toSeconds() + 0.7))).isEqualTo("*-1\r\n");

    assertThat(rig.askOrigin("PUBLISH news late")).isEqualTo(integer(1));
    assertThat(subscriber.read()).endsWith(bulk("late"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"WATCH k", "MULTI;SET k v", "SUBSCRIBE news", "CLIENT TRACKING ON"})
  void aClientIsClosedWhenItsStateOnTheOriginIsLost(String commands) {
    run(client, commands.split(";"));

    rig.proxy.cut();

    assertThat(client.isClosedByServer()).isTrue();
    assertThat(callOnceLinked(rig.connect(), "GET k")).isEqualTo(NIL);
  }

  @Test
  void theNodeIsAliveButNotReadyWhileTheOriginIsDown() {
    awaitReadiness(200);

    rig.redis.kill();
    awaitReadiness(503);
    assertThat(rig.get("/health/live").statusCode()).isEqualTo(200);
    assertThat(call(client, "GET k")).startsWith(LINK_ERROR);

    rig.restartOrigin();
    awaitReadiness(200);
    assertThat(callOnceLinked(client, "SET k v")).isEqualTo(OK);
  }

  @Test
  void waitDoesNotCountAFrozenReplica() {
    try (FaultProxy replication = FaultProxy.to(rig.redis.port());
        RedisServer replica =
            RedisServer.start("--replicaof", "127.0.0.1", Integer.toString(replication.port()));
        RawClient onReplica = replica.connect()) {
      List<String> replicated = List.of(OK, integer(1));
      eventually().until(() -> pipeline(client, "SET k old", "WAIT 1 100").equals(replicated));

      replication.holdReplies();
      assertThat(pipeline(client, "SET k new", "WAIT 1 100")).containsExactly(OK, integer(0));

      replication.release();
      assertThat(call(client, "WAIT 1 0")).isEqualTo(integer(1));
      assertThat(call(onReplica, "GET k")).isEqualTo(bulk("new"));
    }
  }

  private void awaitReadiness(int status) {
    eventually().until(() -> rig.get("/health/ready").statusCode() == status);
  }
}
