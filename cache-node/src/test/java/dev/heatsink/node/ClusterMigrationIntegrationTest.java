package dev.heatsink.node;

import static dev.heatsink.node.Wire.NIL;
import static dev.heatsink.node.Wire.OK;
import static dev.heatsink.node.Wire.QUEUED;
import static dev.heatsink.node.Wire.bulks;
import static dev.heatsink.node.Wire.eventually;
import static dev.heatsink.node.Wire.inBackground;
import static dev.heatsink.node.Wire.integer;
import static dev.heatsink.node.Wire.number;
import static dev.heatsink.node.Wire.pipeline;
import static dev.heatsink.node.Wire.repeat;
import static dev.heatsink.node.Wire.run;
import static dev.heatsink.testkit.RawClient.bulk;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.core.route.HashSlot;
import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisCluster.Migration;
import dev.heatsink.testkit.RedisServer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Slots move under the clients' feet, and no client sees MOVED or ASK. */
class ClusterMigrationIntegrationTest extends OnSharedCluster {
  private static final String SLOT = "{m}";

  private Migration migration;

  @AfterEach
  void finishMigration() {
    if (migration != null) {
      migration.finish();
      migration = null;
    }
  }

  @Test
  void readsAndWritesFindMovedUnmovedAndNewKeys() {
    migrateHalf();

    assertThat(send("GET @moved; GET @stays; GET @new"))
        .containsExactly(bulk("10"), bulk("20"), NIL);
    assertThat(send("SET @moved a; SET @stays b; SET @new c")).containsOnly(OK);
    finishMigration();
    assertThat(onOwner(inSlot("MGET @moved @stays @new"))).isEqualTo(bulks("a", "b", "c"));
    assertThat(send("MGET @moved @stays @new")).containsExactly(bulks("a", "b", "c"));
  }

  @Test
  void aCommandOnMovedAndUnmovedKeysWaitsForTheMove() {
    run(client, "SET elsewhere 30");
    migrateHalf();

    assertThat(sendAcrossTheMove("MGET @stays elsewhere @moved @new"))
        .containsExactly("*4\r\n" + bulk("20") + bulk("30") + bulk("10") + NIL);
    assertThat(send("EXISTS @moved @stays @new; DBSIZE; DEL @moved @stays @new"))
        .containsExactly(integer(2), integer(3), integer(2));
  }

  @Test
  void aReadBehindAWriteThatMustWaitSeesIt() {
    migrateHalf();

    assertThat(sendAcrossTheMove("MSET @moved a @stays b; GET @stays; GET @moved"))
        .containsExactly(OK, bulk("b"), bulk("a"));
  }

  @Test
  void aWriteThatHasBeenOvertakenIsRefusedRatherThanRunOutOfOrder() {
    migrateHalf();

    List<String> replies = send("MSET @moved a @stays b; GET @stays; SET @stays c; GET @moved");

    assertThat(replies.getFirst()).startsWith("-TRYAGAIN").contains("nothing was run");
    assertThat(replies).endsWith(bulk("20"), OK, bulk("10"));
    assertThat(sendAcrossTheMove("MSET @moved a @stays b; APPEND @stays c; GET @stays"))
        .as("once the node knows of the migration")
        .containsExactly(OK, integer(2), bulk("bc"));
  }

  @Test
  void waitWorksWhileAPrimarysFirstSlotMoves() {
    String first = HashSlot.tagFor(0);
    RedisServer source = cluster.owner(first);
    migration = cluster.beginMigration(first, primaryWithout(first));

    assertThat(pipeline(client, "SET " + cluster.keyOn(source, "k") + " v", "WAIT 0 10"))
        .containsExactly(OK, integer(0));

    finishMigration();
    migration = cluster.beginMigration(first, source); // other tests share the cluster
  }

  @Test
  void aWatchThatWasAskedElsewhereTakesNoOtherKeyAlong() {
    migrateHalf();

    assertThat(send("WATCH @absent; MULTI; INCR @stays; EXEC; GET @stays"))
        .endsWith("*-1\r\n", bulk("20"));
  }

  @Test
  void anMgetOfACopiedKeyDoesNotSeeTheWriteBehindIt() {
    send("SET @stays old");
    front.copy(client, inSlot("MGET @stays"));
    migration = cluster.beginMigration(SLOT, primaryWithout(SLOT));

    assertThat(sendAcross("ASK|TRYAGAIN", "MGET @stays @absent; SET @stays new").getFirst())
        .startsWith("-TRYAGAIN");
  }

  @Test
  void aWatchEndsWhenItsSlotMoves() {
    send("SET @k 1; WATCH @k");
    cluster.beginMigration(SLOT, primaryWithout(SLOT)).finish();

    assertThat(send("MULTI; INCR @k; EXEC; GET @k"))
        .containsExactly(OK, QUEUED, "*-1\r\n", bulk("1"));
  }

  @Test
  void transactionsRunWhereTheirKeysAre() {
    migrateHalf();

    assertThat(send("MULTI; INCR @moved; INCR @moved; EXEC"))
        .containsExactly(OK, QUEUED, QUEUED, "*2\r\n" + integer(11) + integer(12));
    assertThat(send("MULTI; INCR @stays; INCR @stays; EXEC"))
        .containsExactly(OK, QUEUED, QUEUED, "*2\r\n" + integer(21) + integer(22));
  }

  @Test
  void aTransactionAndABlockingCommandFollowASlotThatHasMoved() {
    migrateHalf();
    finishMigration();
    assertThat(send("WATCH @moved; MULTI; INCR @moved; INCR @stays; EXEC"))
        .containsExactly(OK, OK, QUEUED, QUEUED, "*2\r\n" + integer(11) + integer(21));

    send("RPUSH @queue job");
    cluster.beginMigration(SLOT, primaryWithout(SLOT)).finish();
    assertThat(send("BLPOP @queue 1")).containsExactly(bulks(SLOT + "queue", "job"));
  }

  @Test
  void combinedIncrementsThatAreRedirectedCountOnce() {
    long count = number(front.combine(client, inSlot("INCR @counter")));
    migration = cluster.beginMigration(SLOT, primaryWithout(SLOT)).move(SLOT + "counter");

    assertThat(repeat(client, 50, inSlot("INCR @counter")))
        .isEqualTo(LongStream.rangeClosed(count + 1, count + 50).mapToObj(Wire::integer).toList());
    finishMigration();
    assertThat(number(onOwner(inSlot("GET @counter")))).isEqualTo(count + 50);
  }

  @Test
  void eachKeysOrderHoldsInAPipelineDuringAndAfterTheMove() {
    String steps =
        "SET @moved 1; SET @stays 1; INCR @moved; GET @moved; APPEND @stays 0; DEL @stays;"
            + " INCR @stays; APPEND @moved 0; MGET @moved @stays";
    List<String> expected =
        List.of(
            OK,
            OK,
            integer(2),
            bulk("2"),
            integer(2),
            integer(1),
            integer(1),
            integer(2),
            bulks("20", "1"));
    migrateHalf();

    assertThat(send(steps)).isEqualTo(expected);
    finishMigration();
    assertThat(send(steps)).isEqualTo(expected);
  }

  @Test
  void aCopyEndsWhenItsKeyMovesAndNoneIsMadeAfterAsking() {
    send("SET @hot old");
    front.copy(client, inSlot("GET @hot"));
    RedisServer target = primaryWithout(SLOT);
    migration = cluster.beginMigration(SLOT, target).move(SLOT + "hot");

    for (String value : List.of("new", "newer", "newest")) {
      cluster.call(target, "ASKING");
      assertThat(cluster.call(target, "SET", SLOT + "hot", value)).isEqualTo(OK);
      for (int i = 0; i < 5; i++) {
        assertThat(repeat(client, 32, inSlot("GET @hot"))).containsOnly(bulk(value));
      }
    }
    finishMigration();
    assertThat(front.copy(client, inSlot("GET @hot"))).isEqualTo(bulk("newest"));
  }

  @Test
  void liveReshardingLosesAndDoublesNothing() {
    List<String> tags = keyOnEachPrimary("live");
    AtomicBoolean done = new AtomicBoolean();
    AtomicInteger rounds = new AtomicInteger();
    List<CompletableFuture<List<Long>>> callers =
        IntStream.range(0, 3)
            .mapToObj(id -> inBackground(() -> countUntil(done, rounds, tags, id)))
            .toList();
    Runnable someTraffic =
        () -> {
          int enough = rounds.get() + 10;
          eventually()
              .until(() ->
                  rounds.get() > enough || callers.stream().anyMatch(CompletableFuture::isDone));
        };

    try {
      for (int i = 0; i < 9; i++) {
        String tag = tags.get(i % 3);
        someTraffic.run();
        migration = cluster.beginMigration(tag, primaryWithout(tag));
        migration.move("{" + tag + "}shared", "{" + tag + "}own0");
        someTraffic.run();
        finishMigration();
      }
    } finally {
      done.set(true);
    }

    List<Long> tickets =
        callers.stream().flatMap(caller -> caller.join().stream()).sorted().toList();
    int total = tickets.size() / tags.size();
    assertThat(tickets)
        .isEqualTo(LongStream.range(0, tickets.size()).mapToObj(i -> 1 + i / tags.size()).toList());
    tags.forEach(tag -> assertThat(number(onOwner("GET {" + tag + "}shared"))).isEqualTo(total));
  }

  /** Counts on a key of its own and a shared one in each slot, and returns what the latter gave. */
  private List<Long> countUntil(
      AtomicBoolean done, AtomicInteger rounds, List<String> tags, int id) {
    RawClient caller = front.connect();
    String[] commands =
        tags.stream()
            .flatMap(tag ->
                Stream.of("INCR @own" + id, "GET @own" + id, "INCR @shared", "INCR @shared")
                    .map(command -> command.replace("@", "{" + tag + "}")))
            .toArray(String[]::new);
    List<Long> tickets = new ArrayList<>();
    for (long count = 1; !done.get(); count++) {
      List<Long> replies = pipeline(caller, commands).stream().map(Wire::number).toList();
      for (int i = 0; i < replies.size(); i += 4) {
        assertThat(replies.subList(i, i + 2)).containsOnly(count);
        assertThat(replies.get(i + 2)).isLessThan(replies.get(i + 3));
        tickets.addAll(replies.subList(i + 2, i + 4));
      }
      rounds.incrementAndGet();
    }
    return tickets;
  }

  private void migrateHalf() {
    assertThat(send("MSET @moved 10 @stays 20")).containsExactly(OK);
    migration = cluster.beginMigration(SLOT, primaryWithout(SLOT)).move(SLOT + "moved");
  }

  private List<String> sendAcrossTheMove(String commands) {
    return sendAcross("TRYAGAIN", commands);
  }

  /** Sends a pipeline, and ends the migration once the node has been given one of these errors. */
  private List<String> sendAcross(String errors, String commands) {
    onEveryPrimary("CONFIG RESETSTAT");
    CompletableFuture<List<String>> replies = inBackground(() -> send(commands));
    eventually()
        .until(() ->
            String.join("", onEveryPrimary("INFO errorstats"))
                .matches("(?s).*_(" + errors + ").*"));
    finishMigration();
    return replies.join();
  }

  private List<String> send(String commands) {
    return pipeline(client, inSlot(commands).split("; "));
  }

  private static String inSlot(String command) {
    return command.replace("@", SLOT);
  }
}
