package dev.heatsink.node;

import static dev.heatsink.node.Front.COPY_HITS;
import static dev.heatsink.node.Wire.NIL;
import static dev.heatsink.node.Wire.OK;
import static dev.heatsink.node.Wire.bulks;
import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.eventually;
import static dev.heatsink.node.Wire.frames;
import static dev.heatsink.node.Wire.inBackground;
import static dev.heatsink.node.Wire.keepReading;
import static dev.heatsink.node.Wire.number;
import static dev.heatsink.node.Wire.pipeline;
import static dev.heatsink.node.Wire.repeat;
import static dev.heatsink.node.Wire.run;
import static dev.heatsink.testkit.RawClient.bulk;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RawClient;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** By default, a copy never gives a reply that the origin could not have given. */
class CopiesIntegrationTest {
  @AutoClose private final Rig rig = Rig.start();
  private final RawClient client = rig.connect();

  @Test
  void aReadSeesWhatPfcountHasStored() {
    rig.onOrigin("PFADD visitors a b c");
    String before = rig.copy(client, "GET visitors");

    List<String> replies = pipeline(client, "PFCOUNT visitors", "GET visitors");

    assertThat(replies.get(1)).isEqualTo(rig.askOrigin("GET visitors")).isNotEqualTo(before);
  }

  @Test
  void theOriginHardlyFeelsAHotKey() {
    rig.onOrigin("SET k v");
    rig.copy(client, "GET k");
    long before = rig.originCommands();

    for (int i = 0; i < 100; i++) {
      assertThat(repeat(client, 64, "GET k")).containsOnly(bulk("v"));
    }

    assertThat(rig.originCommands() - before).isLessThan(6400 / 20);
  }

  @Test
  void aReadWaitsForAnInvalidationThatIsStillOnItsWay() {
    rig.onOrigin("SET k old");
    rig.copy(client, "GET k");
    rig.proxy.goSilent();
    rig.onOrigin("SET k new");

    client.send("GET", "k");
    eventually().until(() -> !rig.proxy.heldRequests().isEmpty());
    rig.proxy.release();

    assertThat(client.read()).isEqualTo(bulk("new"));
  }

  @Test
  void aFillThatAWriteOvertookIsNotKept() {
    rig.onOrigin("SET k old");
    rig.proxy.holdRepliesFromRequest("CACHING");
    CompletableFuture<String> reader = inBackground(() -> rig.copy(client, "GET k"));
    eventually().until(() -> rig.proxy.heldReplies().contains("old"));
    rig.onOrigin("SET k new");
    eventually().until(() -> rig.proxy.heldReplies().contains("invalidate"));

    RawClient latecomer = rig.connect();
    latecomer.send("GET", "k");
    rig.proxy.release();

    assertThat(latecomer.read()).isEqualTo(bulk("new"));
    assertThat(reader.join()).isIn(bulk("old"), bulk("new"));
    assertThat(rig.copy(client, "GET k")).isEqualTo(bulk("new"));
  }

  @Test
  void nothingStaysStaleWhenTheTrackingTableOverflows() {
    List<String> keys = IntStream.range(0, 20).mapToObj(i -> "k" + i).toList();
    keys.forEach(key -> rig.copy(client, "GET " + key));
    keys.forEach(key -> repeat(client, 16, "GET " + key));

    rig.onOrigin("CONFIG SET tracking-table-max-keys 2");
    for (String value : List.of("first", "second")) {
      eventually().until(() -> rig.originInfo("tracking_total_keys") <= 2);
      keys.forEach(key -> rig.onOrigin("SET " + key + " " + value));

      for (String key : keys) {
        assertThat(repeat(client, 16, "GET " + key)).as(key).containsOnly(bulk(value));
      }
    }
  }

  @Test
  void valuesDoNotCrossDatabases() {
    rig.onOrigin("SELECT 1", "SET k one", "SELECT 0", "SET k zero");
    RawClient other = rig.connect();
    run(other, "SELECT 1");

    assertThat(rig.copy(client, "GET k")).isEqualTo(bulk("zero"));
    assertThat(rig.copy(other, "GET k")).isEqualTo(bulk("one"));
    assertThat(pipeline(client, "GET k", "SELECT 1", "GET k", "SELECT 2", "GET k"))
        .containsExactly(bulk("zero"), OK, bulk("one"), OK, NIL);
  }

  @ParameterizedTest
  @CsvSource({
    "data, GET flag;GET data",
    "data flag, GET flag;GET data",
    "data, MGET flag data",
    "data, MGET data flag",
    "flag, MGET flag data",
    "data flag, MGET flag data"
  })
  void aNewFlagNeverComesWithOldData(String hotKeys, String reads) {
    rig.onOrigin("MSET data old-data flag old-flag");
    Wire.words(hotKeys).forEach(key -> rig.copy(client, "GET " + key));
    String[] commands = reads.split(";");

    rig.proxy.holdRequests();
    client.sendRaw(frames(commands));
    eventually().until(() -> !rig.proxy.heldRequests().isEmpty());
    rig.onOrigin("SET data new-data", "SET flag new-flag");
    rig.proxy.release();

    // The origin heard nothing until both writes were done, so it can have vouched for neither
    // copy.
    assertThat(String.join("", Wire.read(client, commands.length)))
        .contains("new-flag", "new-data");
  }

  @Test
  void dataKeepsUpWithItsFlagWhileAnotherClientWritesBoth() {
    RawClient writer = rig.connectToOrigin();
    for (int round = 0; round < 30; round++) {
      String flag = "flag" + round;
      String data = "data" + round;
      rig.onOrigin("MSET " + data + " 0 " + flag + " 0");
      repeat(client, 16, "GET " + data);
      String[] reads = {"GET " + flag, "GET " + data};

      for (int version = 1; version <= 3; version++) {
        client.sendRaw(frames(reads).repeat(20));
        run(writer, "INCR " + data, "INCR " + flag);
        for (int i = 0; i < 20; i++) {
          long flagSeen = number(client.read());
          assertThat(flagSeen).isBetween(version - 1L, number(client.read()));
        }
      }
    }
    assertThat(rig.metric(COPY_HITS)).isPositive();
  }

  @Test
  void aReadBehindAScriptSeesAKeyThatTheScriptDidNotDeclare() {
    rig.onOrigin("SET k old");
    rig.copy(client, "GET k");

    assertThat(pipeline(client, "GET k", "EVAL return(redis.call('set','k','new')) 0", "GET k"))
        .containsExactly(bulk("old"), OK, bulk("new"));
  }

  @Test
  void aCopyExpiresWithItsKeyThoughTheOriginSaysNothing() {
    rig.onOrigin("DEBUG SET-ACTIVE-EXPIRE 0", "SET k v");
    rig.copy(client, "GET k");

    assertGoneAfterItsDeadline("PEXPIRE k 400", "GET k");
  }

  @Test
  void aCopyOfAHashExpiresWithItsFieldsWhereTheOriginCanExpireThem() {
    rig.onOrigin("DEBUG SET-ACTIVE-EXPIRE 0", "HSET h brief v lasting v");
    rig.copy(client, "HGET h brief");
    String probe = "HPEXPIRE absent 400 FIELDS 1 brief";
    String reply = rig.askOrigin(probe);

    assertThat(call(client, probe)).isEqualTo(reply);
    if (!reply.startsWith("-ERR unknown command")) {
      assertGoneAfterItsDeadline("HPEXPIRE h 400 FIELDS 1 brief", "HGET h brief");
      assertThat(call(client, "HGETALL h")).isEqualTo(bulks("lasting", "v"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"FLUSHALL", "FLUSHDB", "FLUSHALL ASYNC"})
  void aFlushOnTheOriginDropsCopies(String flush) {
    rig.onOrigin("SET k v");
    rig.copy(client, "GET k");

    rig.onOrigin(flush);

    assertThat(call(client, "GET k")).isEqualTo(NIL);
  }

  @ParameterizedTest
  @ValueSource(strings = {"FLUSHALL", "SWAPDB 0 1"})
  void emptyingADatabaseThroughTheNodeDropsEveryClientsCopies(String command) {
    rig.onOrigin("SET k v", "ACL SETUSER other on >secret ~* +@all");
    RawClient other = rig.connect();
    run(other, "AUTH other secret");
    rig.copy(other, "GET k");
    rig.copy(client, "GET k");

    assertThat(pipeline(client, "GET k", command, "GET k")).containsExactly(bulk("v"), OK, NIL);
    assertThat(call(other, "GET k")).isEqualTo(NIL);
  }

  @Test
  void aSwapThatTheOriginDoesNotAnnounceShowsWithinASecond() {
    rig.onOrigin("SET k v");
    rig.copy(client, "GET k");

    rig.onOrigin("SWAPDB 0 1");

    keepReading(Duration.ofMillis(1100), client, "GET k");
    assertThat(call(client, "GET k")).isEqualTo(NIL);
  }

  private void assertGoneAfterItsDeadline(String expireIn400Millis, String read) {
    rig.onOrigin(expireIn400Millis);
    keepReading(Duration.ofMillis(410), client, read);
    assertThat(call(client, read)).isEqualTo(NIL);
  }
}
