package dev.heatsink.node;

import static dev.heatsink.node.Wire.NIL;
import static dev.heatsink.node.Wire.OK;
import static dev.heatsink.node.Wire.bulks;
import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.eventually;
import static dev.heatsink.node.Wire.integer;
import static dev.heatsink.node.Wire.number;
import static dev.heatsink.node.Wire.pipeline;
import static dev.heatsink.node.Wire.repeat;
import static dev.heatsink.node.Wire.run;
import static dev.heatsink.testkit.RawClient.bulk;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RawClient;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Salted keys as plain clients see them, with adds sent the way that the SDK sends them. */
class SaltingIntegrationTest extends OnSharedCluster {
  private static final String SALTED = "+SALTED\r\n";

  private RawClient adder;

  @BeforeEach
  void connectAdder() {
    adder = front.connect();
    run(adder, "HEATSINK HELLO 1 ADDS");
  }

  @Test
  void aHotKeyIsSaltedOverAllPrimariesAndFoldedWhenItCools() {
    long[] total = {0};
    eventually().until(() -> count(total, repeat(adder, 100, "INCRBY views 1")).contains(SALTED));
    assertThat(onEveryPrimary("KEYS heatsink:*#*.?")).allMatch(keys -> keys.startsWith("*1\r\n"));
    assertThat(front.get("/api/hot-keys").body()).contains("\"salted\"");
    assertThat(pipeline(client, "KEYS *", "DBSIZE", "RANDOMKEY"))
        .containsExactly(bulks("views"), integer(1), bulk("views"));

    count(total, repeat(adder, 100, "INCRBY views 1"));
    eventually().alias("a settle").until(() -> number(onOwner("GET views")) == total[0]);

    awaitNoSalts();
    assertThat(number(onOwner("GET views"))).isEqualTo(total[0]);
  }

  @Test
  void readsOnAnyNodeSeeEveryAcknowledgedAdd() {
    run(client, "SET views 0", "HSET likes a 0", "ZADD board 0 ann");
    try (Front other = new Front(cluster.uri())) {
      RawClient reader = other.connect();
      salt("views", "likes", "board");
      long views = addUntilSalted("INCRBY views 1");
      long likes = addUntilSalted("HINCRBY likes a 1");
      long points = addUntilSalted("ZINCRBY board 1 ann");

      for (int i = 1; i <= 40; i++) {
        other.copy(reader, "GET views");
        run(
            adder,
            "INCRBY views -2",
            "HINCRBY likes a 1",
            "ZINCRBY board 1 ann",
            "ZINCRBY board 1 bob");
        assertThat(
                pipeline(
                    reader, "INCR views", "MGET views", "HGET likes a", "ZMSCORE board ann bob"))
            .containsExactly(
                integer(views - i),
                bulks("" + (views - i)),
                bulk("" + (likes + i)),
                bulks("" + (points + i), "" + i));
      }
      assertThat(other.metric("heatsink_salts")).isEqualTo(3);
    }
  }

  @Test
  void writesFoldFirst() {
    List<String> keys = List.of("del", "set", "{r}name", "script", "multi", "watch");
    keys.forEach(key -> run(client, "SET " + key + " 0"));
    salt(keys.toArray(String[]::new));

    addUntilSalted("INCRBY del 1");
    run(client, "DEL del");
    addUntilSalted("INCRBY set 1");
    run(client, "SET set 5");
    long renamed = addUntilSalted("INCRBY {r}name 1");
    run(client, "RENAME {r}name {r}new");
    long scripted = addUntilSalted("INCRBY script 1");
    assertThat(call(client, "EVAL return(redis.call('getdel',KEYS[1])) 1 script"))
        .isEqualTo(bulk("" + scripted));
    long queued = addUntilSalted("INCRBY multi 1");
    run(client, "MULTI", "GET multi");
    run(adder, "INCRBY multi 1");
    assertThat(call(client, "EXEC")).isEqualTo(bulks("" + (queued + 1)));
    addUntilSalted("INCRBY watch 1");
    run(client, "WATCH watch");
    run(adder, "INCRBY watch 1");
    assertThat(pipeline(client, "MULTI", "DEL watch", "EXEC")).endsWith("*-1\r\n");

    awaitNoSalts();
    assertThat(pipeline(client, "GET del", "GET set", "GET {r}name", "GET {r}new", "GET script"))
        .containsExactly(NIL, bulk("5"), NIL, bulk("" + renamed), NIL);
  }

  @Test
  void aTransactionSeesAddsToAKeyThatWasSaltedMeanwhile() {
    run(client, "SET views 0");
    salt("views");
    long before = addUntilSalted("INCRBY views 1");
    assertThat(front.post("/api/fold?key=views").body()).contains("true");
    run(client, "MULTI", "GET views");

    salt("views");
    long since = addUntilSalted("INCRBY views 1");

    assertThat(call(client, "EXEC")).isEqualTo(bulks("" + (before + since)));
  }

  @Test
  void aSaltExpiresWithItsKeyAndAFlushLeavesNothing() {
    run(client, "SET views 0 EX 100");
    salt("views");
    addUntilSalted("INCRBY views 1");

    assertThat(call(adder, "PEXPIRE views 5 NX")).isEqualTo(integer(0));
    assertThat(OnSharedCluster.texts(String.join("", onEveryPrimary("KEYS heatsink:*views*"))))
        .hasSize(4)
        .allSatisfy(key -> assertThat(number(onOwner("TTL " + key))).isBetween(80L, 99L));

    assertThat(pipeline(client, "FLUSHALL", "GET views")).containsExactly(OK, NIL);
    awaitNoSalts();
  }

  @Test
  void onlyAUserWhoMayAddToTheKeyReachesItsSubKeys() {
    run(client, "SET views 0");
    salt("views");
    long total = addUntilSalted("INCRBY views 1");
    onEveryPrimary("ACL SETUSER reader on >secret %R~* +@all");
    try {
      RawClient reader = front.connect();
      run(reader, "AUTH reader secret", "HEATSINK HELLO 1 ADDS");

      assertThat(repeat(reader, 50, "INCRBY views 1"))
          .allMatch(reply -> reply.startsWith("-NOPERM"));
      assertThat(number(call(reader, "GET views"))).isEqualTo(total);
    } finally {
      onEveryPrimary("ACL DELUSER reader");
    }
  }

  @Test
  void aCounterThatIsDeletedAndAddedToGetsItsTtl() {
    run(client, "SET views 0 EX 100");
    salt("views");
    addUntilSalted("INCRBY views 1");

    run(client, "DEL views");

    assertThat(pipeline(adder, "INCRBY views 1", "PEXPIRE views 50000 NX"))
        .containsOnly(integer(1));
  }

  @Test
  void aFullOriginCanStillReadAndDeleteASaltedKey() {
    run(client, "ZADD board 0 ann");
    salt("board");
    addUntilSalted("ZINCRBY board 0 ann");
    run(adder, "ZINCRBY board 0 bob", "ZINCRBY board 0 cy");
    onEveryPrimary("CONFIG SET maxmemory 1");
    try {
      assertThat(pipeline(client, "ZCARD board", "DEL board"))
          .containsExactly(integer(3), integer(1));
    } finally {
      onEveryPrimary("CONFIG SET maxmemory 0");
    }
  }

  @Test
  void aReadBehindABlockingCommandSeesWhatWasAddedMeanwhile() {
    run(client, "SET views 0");
    salt("views");
    client.sendRaw(Wire.frames("GET views", "BLPOP jobs 0", "GET views"));
    assertThat(client.read()).isEqualTo(bulk("0"));

    long total = addUntilSalted("INCRBY views 1");
    onOwner("RPUSH jobs done");

    assertThat(Wire.read(client, 2)).endsWith(bulk("" + total));
  }

  @Test
  void aStrangerFoldsNothing() {
    run(client, "SET views 0");
    salt("views");
    addUntilSalted("INCRBY views 1");
    onEveryPrimary("ACL SETUSER default resetpass >secret");
    try {
      assertThat(pipeline(front.connect(), "DEL views", "FLUSHALL"))
          .allMatch(reply -> reply.startsWith("-NOAUTH"));

      assertThat(String.join("", onEveryPrimary("KEYS heatsink:*#salt"))).contains("views");
    } finally {
      onEveryPrimary("ACL SETUSER default nopass");
    }
  }

  @Test
  void aRollbackNeedsNoNode() {
    run(client, "SET views 0");
    salt("views");
    long total = addUntilSalted("INCRBY views 1");
    front.node.close();

    assertThat(Rollback.foldAll(cluster.uri(), Security.builder().build())).isEqualTo(1);

    assertThat(number(onOwner("GET views"))).isEqualTo(total);
    assertThat(onEveryPrimary("KEYS heatsink:{*")).containsOnly(bulks());
  }

  @Test
  void keysThatAreUnfitAreRefusedWithTheReason() {
    run(client, "SET text a", "SET huge 9000000000000000000", "SET brief 1 EX 5", "RPUSH list a");

    assertThat(
            Stream.of(
                    "absent", "text", "huge", "brief", "list", "heatsink:directory", "text&ways=1")
                .map(key -> front.post("/api/salt?key=" + key)))
        .allMatch(response -> response.statusCode() == 409)
        .extracting(HttpResponse::body)
        .zipSatisfy(
            List.of(
                "no such key", "no integer", "overflow", "expiry", "a list", "reserved", "ways"),
            (body, reason) -> assertThat(body).contains(reason));
  }

  private void salt(String... keys) {
    Stream.of(keys)
        .map(key -> key.replace("{", "%7B").replace("}", "%7D"))
        .map(key -> Wire.inBackground(() -> front.post("/api/salt?key=" + key)))
        .toList()
        .stream()
        .map(CompletableFuture::join)
        .forEach(response -> assertThat(response.body()).contains("\"ways\":3"));
  }

  /** Repeats an add until the last has gone to a sub-key, and returns how many were made. */
  private long addUntilSalted(String add) {
    long[] total = {0};
    eventually().until(() -> count(total, repeat(adder, 1, add)).contains(SALTED));
    return total[0];
  }

  private static List<String> count(long[] total, List<String> replies) {
    assertThat(replies).noneMatch(reply -> reply.startsWith("-"));
    total[0] += replies.size();
    return replies;
  }

  private void awaitNoSalts() {
    eventually()
        .untilAsserted(() -> assertThat(onEveryPrimary("KEYS heatsink:{*")).containsOnly(bulks()));
    eventually().until(() -> front.metric("heatsink_salts") == 0);
  }
}
