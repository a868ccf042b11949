package dev.heatsink.node;

import static dev.heatsink.node.TwoOrigins.rules;
import static dev.heatsink.node.Wire.OK;
import static dev.heatsink.node.Wire.bulks;
import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.eventually;
import static dev.heatsink.node.Wire.integer;
import static dev.heatsink.node.Wire.pipeline;
import static dev.heatsink.node.Wire.run;
import static dev.heatsink.testkit.RawClient.bulk;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.FaultProxy;
import dev.heatsink.testkit.RawClient;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MoveIntegrationTest {
  private static final String MOVE = "action=move&to=big";

  @Test
  void everyTypeArrivesWithItsTtlAlthoughTheTargetEncodesItDifferently() {
    try (TwoOrigins two =
        new TwoOrigins(
            "--hash-max-listpack-entries",
            "0",
            "--zset-max-listpack-entries",
            "0",
            "--set-max-intset-entries",
            "0")) {
      RawClient client = two.front.connect();
      run(
          client,
          "SET t:string v PX 600000",
          "HSET t:hash a 1 b 2",
          "SADD t:set 1 2 3",
          "RPUSH t:list a b",
          "ZADD t:zset 0.1 a inf b",
          "PFADD t:hll a b",
          "XADD t:stream 1-1 f v",
          "XGROUP CREATE t:stream g 0",
          "SET u:other v");
      IntStream.range(0, 300)
          .forEach(i -> run(client, "HSET t:wide f" + i + " v", "SADD t:many m" + i));
      String[] reads = {
        "GET t:string",
        "PEXPIRETIME t:string",
        "HGET t:hash b",
        "SCARD t:set",
        "LRANGE t:list 0 -1",
        "ZRANGE t:zset 0 -1 WITHSCORES",
        "PFCOUNT t:hll",
        "HLEN t:wide",
        "SCARD t:many",
        "XRANGE t:stream - +"
      };
      List<String> before = pipeline(client, reads);

      // Redis does not announce this change.
      two.whileCatchingUp(MOVE, () -> run(client, "XREADGROUP GROUP g reader STREAMS t:stream >"));
      assertThat(two.outcome()).isNull();

      assertThat(pipeline(two.toBig(), reads)).isEqualTo(before);
      assertThat(pipeline(client, reads)).isEqualTo(before);
      assertThat(call(client, "XPENDING t:stream g")).contains("reader");
      assertThat(call(two.toBig(), "EXISTS u:other")).isEqualTo(integer(0));
    }
  }

  @Test
  void clientsSeeOneKeyspaceAndWhatCannotBeAtomicIsRefused() {
    try (TwoOrigins two = new TwoOrigins()) {
      RawClient client = two.front.connect();
      run(client, "MSET t:1 a t:2 b u:1 c");
      assertThat(two.carryOut(MOVE)).isNull();
      run(client, "DEL t:2", "SET t:3 d");

      assertThat(call(client, "MGET t:1 u:1 t:3")).isEqualTo(bulks("a", "c", "d"));
      assertThat(call(client, "EXISTS t:1 t:2 u:1")).isEqualTo(integer(2));
      assertThat(call(client, "KEYS *").lines().filter(line -> line.contains(":")))
          .containsExactlyInAnyOrder("t:1", "t:3", "u:1");
      assertThat(OnSharedCluster.scanAll(client, "COUNT 2"))
          .containsExactlyInAnyOrder("t:1", "t:3", "u:1");
      for (String atomic : List.of("MSET t:1 x u:1 x", "RENAME t:1 u:2", "EVAL return 2 t:1 u:1")) {
        assertThat(call(client, atomic)).startsWith("-CROSSSLOT").contains("'big'", "'default'");
      }
      assertThat(pipeline(client, "MULTI", "SET t:1 x", "SET u:1 x", "EXEC").get(3))
          .startsWith("-EXECABORT");
      assertThat(pipeline(client, "MULTI", "GET t:1", "GET t:3", "EXEC").get(3))
          .isEqualTo(bulks("a", "d"));
      assertThat(call(client, "MOVE t:1 1")).contains("only database 0");

      assertThat(two.carryOut("action=finish")).isNull();
      assertThat(call(two.toHome(), "EXISTS t:1 t:2")).isEqualTo(integer(0));
      assertThat(call(client, "DBSIZE")).isEqualTo(integer(3));
      assertThat(two.front.post("/api/rule?prefix=t:&remove=true").body())
          .contains("live in 'big'");
      run(client, "SELECT 1", "SET t:1 elsewhere", "SELECT 0");
      assertThat(pipeline(two.toHome(), "SELECT 1", "GET t:1"))
          .containsExactly(OK, bulk("elsewhere"));
    }
  }

  @Test
  void aStrayWriteIsReportedAndMovingBackBringsTheWritesMadeSince() {
    try (TwoOrigins two = new TwoOrigins()) {
      Front other = two.addNode();
      RawClient client = other.connect();
      run(client, "MSET t:kept a t:changed b t:deleted c");
      assertThat(two.carryOut(MOVE)).isNull();
      run(client, "SET t:changed B", "DEL t:deleted", "SET t:new d");
      assertThat(move(other).getLong("strayWrites")).isZero();

      eventually()
          .alias("both nodes to watch the old origin")
          .until(() ->
              two.home
                      .run("CLIENT", "LIST")
                      .lines()
                      .filter(link -> link.contains(" flags=tB ") && !link.contains("mover"))
                      .count()
                  == 2);
      run(two.toHome(), "SET t:stray x");
      eventually()
          .until(() ->
              move(other).getLong("strayWrites") == 1
                  && move(two.front).getLong("strayWrites") == 1);
      assertThat(two.carryOut("action=finish"))
          .contains("writes (1) have gone straight to 'default'");
      assertThat(two.carryOut("action=back&force=true")).isNull();

      assertThat(pipeline(two.toHome(), "MGET t:kept t:changed t:new", "EXISTS t:deleted t:stray"))
          .containsExactly(bulks("a", "B", "d"), integer(0));
      run(client, "SET t:new e");
      assertThat(call(two.toHome(), "GET t:new")).isEqualTo(bulk("e"));
      assertThat(two.carryOut("action=finish")).isNull();
      assertThat(rules(two.front).getJsonArray("rules")).isEmpty();
      assertThat(call(two.toBig(), "KEYS t:*")).isEqualTo(bulks());
    }
  }

  @Test
  void whatIsOpenAcrossTheFlipFollowsItsKeysOrEnds() {
    try (TwoOrigins two = new TwoOrigins()) {
      RawClient queueing = two.front.connect();
      RawClient watching = two.front.connect();
      RawClient blocked = two.front.connect();
      RawClient bystander = two.front.connect();
      RawClient subscriber = two.front.connect();
      run(queueing, "SET t:counter 5", "MULTI", "INCRBY t:counter 2");
      run(watching, "WATCH t:counter");
      run(subscriber, "SUBSCRIBE t:news");
      blocked.send("BLPOP", "t:queue", "0");
      bystander.send("BLPOP", "u:queue", "0");
      assertThat(two.front.post("/api/salt?key=t:counter").statusCode()).isEqualTo(200);

      assertThat(two.carryOut(MOVE)).isNull();

      assertThat(call(queueing, "EXEC")).isEqualTo("*1\r\n:7\r\n");
      assertThat(call(two.toBig(), "GET t:counter")).isEqualTo(bulk("7"));
      assertThat(pipeline(watching, "MULTI", "SET t:counter 0", "EXEC").get(2))
          .isEqualTo("*-1\r\n");
      assertThat(blocked.isClosedByServer()).isTrue();
      run(queueing, "RPUSH u:queue job", "PUBLISH t:news hello");
      assertThat(bystander.read()).isEqualTo(bulks("u:queue", "job"));
      assertThat(subscriber.read()).contains("hello");
      assertThat(call(two.toHome(), "KEYS heatsink:*salts")).isEqualTo(bulks());
      assertThat(two.front.post("/api/salt?key=t:counter").body()).contains("default origin");
    }
  }

  @Test
  void aNodeThatWasOutOfTouchAcknowledgesNoWriteThatReachesTheOldOriginLate() {
    try (TwoOrigins two = new TwoOrigins();
        FaultProxy toHome = FaultProxy.to(two.home.port());
        FaultProxy toBig = FaultProxy.to(two.big.port())) {
      Front remote =
          two.keep(
              new Front(
                  toHome.uri(),
                  settings ->
                      settings.origin("big", toBig.uri()).originTimeout(Duration.ofMinutes(1))));
      RawClient shared = remote.connect();
      RawClient borrowing = remote.connect();
      run(shared, "SET t:1 0");
      run(borrowing, "RPUSH t:list 2 1", "SORT t:list");
      two.whileCatchingUp(
          MOVE,
          () -> {
            toBig.holdRequests();
            toHome.holdRequests();
            shared.send("INCR", "t:1");
            borrowing.send("SORT", "t:list", "STORE", "t:sorted");
            eventually()
                .until(() ->
                    toHome.heldRequests().contains("INCR")
                        && toHome.heldRequests().contains("t:sorted"));
          });
      assertThat(two.outcome()).isNull();

      toHome.release();

      RawClient direct = two.toHome();
      eventually().until(() -> call(direct, "EXISTS t:sorted").equals(integer(1)));
      assertThat(call(direct, "GET t:1")).as("the shared link was cut").isEqualTo(bulk("0"));
      assertThat(borrowing.isClosedByServer()).isTrue();
      assertThat(Wire.callOnceLinked(remote.connect(), "EXISTS u:1")).isEqualTo(integer(0));
      toBig.release();
      assertThat(Wire.callOnceLinked(remote.connect(), "INCR t:1")).isEqualTo(integer(1));
      eventually().until(() -> move(two.front).getLong("strayWrites") > 0);
    }
  }

  @Test
  void aMismatchStopsTheMoveWithTheOldOriginInCharge() {
    try (TwoOrigins two = new TwoOrigins()) {
      RawClient client = two.front.connect();
      run(client, "HSET t:1 field right");
      two.whileCatchingUp(MOVE, () -> run(two.toBig(), "HSET t:1 field wrong"));

      assertThat(two.outcome()).contains("keys (1) differ in 'big'");
      eventually().until(() -> move(two.front).getLong("mismatches") == 1);
      assertThat(call(client, "HGET t:1 field")).isEqualTo(bulk("right"));
      assertThat(two.carryOut("action=abort")).isNull();
      assertThat(call(two.toBig(), "EXISTS t:1")).isEqualTo(integer(0));
      assertThat(call(two.toHome(), "EXISTS t:1")).isEqualTo(integer(1));
      assertThat(rules(two.front).getJsonArray("rules")).isEmpty();
    }
  }

  @Test
  void originsThatAreFullStillServeAndLetAMoveBeAborted() {
    try (TwoOrigins two = new TwoOrigins()) {
      RawClient client = two.front.connect();
      run(client, "SET t:1 v");
      two.whileCatchingUp(
          MOVE,
          () -> {
            run(two.toBig(), "CONFIG SET maxmemory 1");
            run(client, "SET t:2 v");
            run(two.toHome(), "CONFIG SET maxmemory 1");
          });

      assertThat(two.outcome()).contains("OOM");
      Wire.keepReading(Duration.ofMillis(300), client, "GET t:1");
      assertThat(call(client, "GET t:1")).isEqualTo(bulk("v"));
      assertThat(two.carryOut("action=abort")).isNull();
      assertThat(call(two.toBig(), "EXISTS t:1")).isEqualTo(integer(0));
    }
  }

  @Test
  void keyspaceEventsComeFromTheOriginInChargeAndConfigStaysInTheDefaultOne() {
    try (TwoOrigins two = new TwoOrigins("--notify-keyspace-events", "Eg")) {
      RawClient client = two.front.connect();
      RawClient subscriber = two.front.connect();
      run(client, "SET t:1 v", "SET t:2 v", "CONFIG SET notify-keyspace-events Eg");
      run(subscriber, "PSUBSCRIBE __keyevent@0__:[dr]e[ls]*");
      assertThat(two.carryOut(MOVE)).isNull();
      assertThat(two.carryOut("action=finish")).isNull();

      run(client, "DEL t:2", "CONFIG SET maxclients 777");

      assertThat(
              Stream.generate(subscriber::read)
                  .filter(event -> !event.contains("heatsink:"))
                  .findFirst())
          .hasValueSatisfying(event -> assertThat(event).endsWith("del\r\n" + bulk("t:2")));
      assertThat(call(two.toBig(), "CONFIG GET maxclients")).doesNotContain("777");
    }
  }

  @Test
  void aMoveThatCouldNotEndWellIsRefused() {
    try (TwoOrigins two = new TwoOrigins()) {
      run(two.toHome(), "SET t:1 v", "ACL SETUSER ann on >secret ~t:* +@all");
      run(two.toBig(), "SET t:2 v");

      assertThat(two.front.post("/api/move?action=move&to=bug&prefix=t:&rate=100").body())
          .contains("only default, big");
      assertThat(two.carryOut(MOVE))
          .contains("other passwords or rights there: ann")
          .doesNotContain("#");
      run(two.toBig(), "ACL SETUSER ann on >secret ~t:* +@all");
      assertThat(two.carryOut(MOVE)).contains("'big' already holds");
      run(two.toBig(), "DEL t:2");
      assertThat(two.carryOut("action=assign&to=big")).contains("only a move takes them along");
      assertThat(rules(two.front).getLong("version")).isZero();

      Front ignorant = two.keep(new Front(two.home.uri(), settings -> settings.tier("other")));
      assertThat(two.carryOut(MOVE))
          .contains("127.0.0.1:" + ignorant.node.port(), "the same origins");
      assertThat(call(ignorant.connect(), "GET t:1")).isEqualTo(bulk("v"));
    }
  }

  private static JsonObject move(Front node) {
    return rules(node).getJsonArray("moves").getJsonObject(0);
  }
}
