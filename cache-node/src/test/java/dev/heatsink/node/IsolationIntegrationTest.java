package dev.heatsink.node;

import static dev.heatsink.node.Wire.OK;
import static dev.heatsink.node.Wire.PONG;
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
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a node shares among clients, it shares only within one user and one database. */
class IsolationIntegrationTest {
  private static final String SALTED = "+SALTED\r\n";
  private static final int DEPTH = 20;

  // With staleness, only the keeping apart stands between a copy and the wrong client.
  @AutoClose
  private final Rig rig = Rig.start(node -> node.maxStaleness("stale", Duration.ofMinutes(1)));

  private RawClient owner;
  private RawClient elsewhere;
  private RawClient denied;

  @BeforeEach
  void logIn() {
    rig.onOrigin(
        "ACL SETUSER owner on >secret ~* +@all",
        "ACL SETUSER denied on >secret ~public:* +@all -@dangerous");
    owner = connect("AUTH owner secret");
    elsewhere = connect("AUTH owner secret", "SELECT 1");
    denied = connect("AUTH denied secret");
  }

  @Test
  void readsThatArriveTogetherShareNoFetchAndNoCopy() {
    for (String key : List.of("exact", "stale")) {
      run(owner, "SET " + key + " zero");
      run(elsewhere, "SET " + key + " one");
      long hits = rig.metric(Front.COPY_HITS);

      for (int round = 0; round < 5; round++) {
        sendTogether("GET " + key);
        assertThat(read(owner, DEPTH)).containsOnly(bulk("zero"));
        assertThat(read(elsewhere, DEPTH)).containsOnly(bulk("one"));
        assertRefused(read(denied, DEPTH));
      }

      assertThat(rig.metric(Front.COPY_HITS)).isGreaterThan(hits);
      assertThat(pipeline(owner, "GET " + key, "SELECT 1", "GET " + key, "SELECT 0"))
          .containsExactly(bulk("zero"), OK, bulk("one"), OK);
    }
  }

  @Test
  void writesThatArriveTogetherAreCombinedApart() {
    List<String> counted = new ArrayList<>();
    List<String> countedElsewhere = new ArrayList<>();

    while (counted.size() < 10 * DEPTH) {
      sendTogether("INCR n");
      counted.addAll(read(owner, DEPTH));
      countedElsewhere.addAll(read(elsewhere, DEPTH));
      assertRefused(read(denied, DEPTH));
    }

    assertThat(rig.metric(Front.COMBINED_WRITES)).isPositive();
    assertThat(counted)
        .isEqualTo(countedElsewhere)
        .isEqualTo(LongStream.rangeClosed(1, 10 * DEPTH).mapToObj(Wire::integer).toList());
  }

  @Test
  void invalidationsGoOnlyToTheClientThatTracksTheKey() {
    RawClient tracker = connect("HELLO 3 AUTH owner secret", "CLIENT TRACKING ON", "GET k");
    run(denied, "HELLO 3", "CLIENT TRACKING ON");
    run(elsewhere, "HELLO 3");
    run(owner, "HELLO 3", "SET k old");
    assertThat(tracker.read()).contains("invalidate", bulk("k"));
    assertRefused(pipeline(denied, "GET k"));
    rig.copy(owner, "GET k");
    rig.copy(elsewhere, "GET k");

    rig.onOrigin("SET k new");

    assertThat(call(owner, "GET k")).isEqualTo(bulk("new"));
    assertThat(call(elsewhere, "GET k")).isEqualTo("_\r\n");
    assertThat(call(denied, "PING")).isEqualTo(PONG);
  }

  @Test
  void theDataPortNamesNoHotKey() {
    eventually()
        .until(
            () -> repeat(owner, 400, "GET celebrity"),
            _ -> rig.get("/api/hot-keys").body().contains("celebrity"));

    assertThat(pipeline(denied, "HEATSINK ID", "HEATSINK HELLO 1", "HEATSINK RING"))
        .noneMatch(reply -> reply.startsWith("-") || reply.contains("celebrity"));
    assertThat(rig.get("/metrics").body() + rig.get("/api/ring").body())
        .doesNotContain("celebrity");
  }

  @Test
  void aSaltServesOnlyItsDatabaseAndOnlyWhileTheUserMayAdd() {
    long total = salt();
    run(elsewhere, "HEATSINK HELLO 1 ADDS");
    run(denied, "HEATSINK HELLO 1 ADDS");

    assertThat(repeat(elsewhere, DEPTH, "INCRBY views 1")).doesNotContain(SALTED);
    assertThat(number(call(elsewhere, "GET views"))).isEqualTo(DEPTH);
    assertRefused(repeat(denied, DEPTH, "INCRBY views 1"));
    assertRefused(pipeline(denied, "GET views"));
    assertThat(number(call(owner, "GET views"))).isEqualTo(total);

    rig.onOrigin("ACL SETUSER owner -incrby");
    Wire.keepReading(Duration.ofSeconds(1), owner, "INCRBY views 1");
    assertRefused(repeat(owner, DEPTH, "INCRBY views 1"));
  }

  @Test
  void aDeniedWriteFoldsNothing() {
    long total = salt();

    assertRefused(pipeline(denied, "DEL views", "MSET public:k v views 1", "FLUSHALL"));
    assertThat(pipeline(denied, "MULTI", "SET public:k v", "DEL views", "EXEC"))
        .last()
        .asString()
        .startsWith("-EXECABORT");

    assertThat(rig.askOrigin("KEYS heatsink:*#salt")).contains("views");
    assertThat(pipeline(denied, "AUTH owner secret", "GETDEL views"))
        .containsExactly(OK, bulk("" + total));
    assertThat(rig.askOrigin("KEYS heatsink:*#salt")).doesNotContain("views");
  }

  @Test
  void aTransactionThatWasDeniedFoldsNothing() {
    salt();
    rig.onOrigin("ACL SETUSER reader on >secret ~* +get");
    RawClient reader = rig.connect();
    run(reader, "AUTH reader secret");

    assertThat(pipeline(reader, "MULTI", "GET views").get(1)).startsWith("$");

    assertThat(rig.askOrigin("KEYS heatsink:*#salt")).contains("views");
  }

  @Test
  void aDeniedChangeOfRightsPausesNobodysCopies() {
    run(owner, "SET k v");

    eventually()
        .until(() -> {
          assertRefused(pipeline(denied, "SWAPDB 0 1", "ACL SETUSER denied ~*", "ACL LOAD"));
          repeat(owner, DEPTH, "GET k");
          return rig.metric(Front.COPY_HITS) > 0;
        });
  }

  @Test
  void aNodeThatMayNotAskLeavesTheVerdictToTheOrigin() {
    rig.onOrigin("ACL SETUSER default -acl|dryrun");

    assertRefused(pipeline(denied, "SWAPDB 0 1"));
    assertThat(call(owner, "SWAPDB 0 1")).isEqualTo(OK);
  }

  @Test
  void rightsWithdrawnAtTheOriginEndCombinedWritesAndStaleCopiesWithinASecond() {
    run(owner, "SET stale v");
    rig.copy(owner, "GET stale");
    rig.combine(owner, "INCR n");

    rig.onOrigin("ACL SETUSER owner -incr -get");
    Wire.keepReading(Duration.ofMillis(1100), owner, "INCR n");

    assertRefused(repeat(owner, DEPTH, "INCR n"));
    assertRefused(repeat(owner, DEPTH, "GET stale"));
  }

  @Test
  void aTunnelCanNeitherReadNorChangeReservedKeys() {
    run(owner, "CLIENT TRACKING ON");

    assertThat(pipeline(owner, "HGETALL heatsink:directory", "DEL heatsink:directory"))
        .allMatch(reply -> reply.startsWith("-") && reply.contains("reserves"));
    assertThat(rig.askOrigin("EXISTS heatsink:directory")).isEqualTo(integer(1));
  }

  /** Has the owner add to a salted key, and returns its total. */
  private long salt() {
    run(owner, "SET views 0", "HEATSINK HELLO 1 ADDS");
    assertThat(rig.post("/api/salt?key=views&ways=2").statusCode()).isEqualTo(200);
    long[] total = {0};
    eventually().until(() -> ++total[0] > 0 && call(owner, "INCRBY views 1").equals(SALTED));
    return total[0];
  }

  /** The origin answers none of them until all three clients have sent theirs. */
  private void sendTogether(String command) {
    rig.redis.freeze();
    List.of(owner, elsewhere, denied)
        .forEach(client -> client.sendRaw(frames(command).repeat(DEPTH)));
    rig.redis.thaw();
  }

  private RawClient connect(String... commands) {
    RawClient client = rig.connect();
    run(client, commands);
    return client;
  }

  private static void assertRefused(List<String> replies) {
    assertThat(replies).isNotEmpty().allMatch(reply -> reply.startsWith("-NOPERM"));
  }
}
