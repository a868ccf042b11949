package dev.heatsink.tier;

import static dev.heatsink.origin.Housekeeping.DIRECTORY_KEY;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.embedded.EmbeddedOrigin;
import dev.heatsink.heat.KeyHint;
import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisServer;
import dev.heatsink.tier.SteppedTier.Member;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The directory's protocol on a real origin, with every member's clock set differently. */
class DirectoryIntegrationTest {
  @AutoClose private final RedisServer redis = RedisServer.start();
  @AutoClose private final SteppedTier tier = new SteppedTier(redis.port());
  private final RawClient origin = tier.connect();
  private final Member first = tier.start(1);
  private final Member second = tier.start(2);

  @Test
  void membersShareTheSlotsByWeightAndThenStopChangingTheDirectory() {
    Member heavy = tier.start("default", Listing.of("::1", 3, 0, "b", 2));
    tier.settle();
    long version = first.tier.version();
    tier.settle();

    assertThat(heavy.slotCounts()).containsExactlyInAnyOrder(4096, 4096, 8192);
    assertThat(tier.running).allMatch(member -> member.tier.version() == version);
    assertThat(tier.running).filteredOn(Member::leads).containsExactly(first);
    assertThat(first.tier.slotMoves()).isBetween(12_288L, 16_384L);
  }

  @Test
  void aFollowersRoundIsOneSmallExchange() {
    tier.settle();
    second.replies.clear();

    tier.rounds(4);

    assertThat(second.replies).hasSize(4).allMatch(reply -> reply.length() < 100);
  }

  @Test
  void twoWhoJoinAtOnceAreBothListed() {
    Member third = tier.start(3);
    first.beforeChange = () -> tier.start(4);

    tier.pass(Tier.ROUND_MILLIS);
    first.tick();
    third.tick();

    assertThat(third.tier.members()).hasSize(4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"follower", "leader", "both"})
  void theDeadAreDroppedWithinFiveSeconds(String who) {
    tier.start(3);
    tier.start(4);
    tier.settle();
    if (!who.equals("follower")) {
      first.kill();
    }
    if (!who.equals("leader")) {
      second.kill();
    }
    int alive = tier.running.size();

    long waited =
        tier.until(() -> tier.running.stream().allMatch(m -> m.slotCounts().size() == alive));

    assertThat(waited).isBetween(2000L, 4500L);
    assertThat(tier.running).filteredOn(Member::leads).hasSize(1);
    assertThat(origin.call("HLEN", DIRECTORY_KEY)).isEqualTo(":" + (3 + 2 * alive) + "\r\n");
  }

  @Test
  void anOutageOfTheOriginMakesNobodyLookDead() {
    tier.settle();
    long version = first.tier.version();
    first.cutOff = true;
    second.cutOff = true;
    tier.settle();
    assertThat(first.tier.problem()).contains("cannot be reached");

    first.cutOff = false;
    tier.rounds(2);
    second.cutOff = false;
    tier.settle();

    assertThat(first.tier.version()).isEqualTo(version);
    assertThat(first.tier.problem()).isNull();
  }

  @Test
  void aLeaderThatWasPausedFindsItsHeirAndJoinsAgain() {
    tier.settle();
    first.kill();
    tier.until(second::leads);

    tier.running.add(first);
    tier.settle();

    assertThat(tier.running).filteredOn(Member::leads).containsExactly(second);
    assertThat(first.slotCounts()).containsExactly(8192, 8192);
  }

  @Test
  void aRestartedNodeKeepsItsSlots() {
    tier.settle();
    long moves = first.tier.slotMoves();
    second.kill();
    tier.rounds(3);

    Member again = tier.start(2);
    tier.settle();

    assertThat(again.slotCounts()).containsExactly(8192, 8192);
    assertThat(first.tier.slotMoves()).isEqualTo(moves);
  }

  @Test
  void twoLiveNodesWithOneAddressDoNotFight() {
    Member twin = tier.start(2);
    tier.settle();
    long version = first.tier.version();
    tier.settle();
    assertThat(first.tier.version()).isEqualTo(version);
    assertThat(second.tier.problem()).contains("127.0.0.1:2", "--advertise");

    twin.kill();
    tier.settle();

    assertThat(second.tier.problem()).isNull();
    assertThat(first.slotCounts()).containsExactly(8192, 8192);
  }

  @ParameterizedTest
  @ValueSource(strings = {"flush", "rollback", "newcomer"})
  void aLostDirectoryIsWrittenAgainWithTheSameTable(String loss) {
    String dump = origin.call("DUMP", DIRECTORY_KEY);
    tier.settle();
    long version = second.tier.version();
    long moves = second.tier.slotMoves();

    origin.call("FLUSHALL");
    if (loss.equals("rollback")) {
      String payload = dump.substring(dump.indexOf('\n') + 1, dump.length() - 2);
      assertThat(origin.call("RESTORE", DIRECTORY_KEY, "0", payload)).isEqualTo("+OK\r\n");
    } else if (loss.equals("newcomer")) {
      tier.start(3).kill();
    }
    tier.settle();

    assertThat(second.tier.version()).isEqualTo(version + 1).isEqualTo(first.tier.version());
    assertThat(second.tier.slotMoves()).isEqualTo(moves);
    assertThat(origin.call("HGET", DIRECTORY_KEY, "default:head")).contains((version + 1) + " ");
    assertThat(origin.call("HLEN", DIRECTORY_KEY)).isEqualTo(":7\r\n");
  }

  @ParameterizedTest
  @CsvSource({"format, x", "head, 9e", "head, 99999999999999999999 a", "ring, {", "ring, {}"})
  void aDamagedDirectoryIsRepaired(String field, String damage) {
    tier.settle();
    long version = first.tier.version();

    origin.call("HSET", DIRECTORY_KEY, "default:" + field, damage);
    Member third = tier.start(3);
    tier.settle();

    assertThat(tier.running).allMatch(member -> member.slotCounts().size() == 3);
    assertThat(third.tier.version()).isGreaterThan(version).isEqualTo(first.tier.version());
    assertThat(third.tier.problem()).isNull();
  }

  @Test
  void aNewerFormatIsLeftAsItIs() {
    origin.call("HSET", DIRECTORY_KEY, "default:format", "2");
    String before = origin.call("HGETALL", DIRECTORY_KEY);

    Member third = tier.start(3);
    tier.settle();
    assertThat(first.tier.leave()).isCompletedExceptionally();

    assertThat(origin.call("HGETALL", DIRECTORY_KEY)).isEqualTo(before);
    assertThat(List.of(second, third)).allMatch(m -> m.tier.problem().contains("format 2"));
  }

  @ParameterizedTest
  @CsvSource({
    "CONFIG SET maxmemory 1, CONFIG SET maxmemory 0, OOM",
    "CONFIG SET min-replicas-to-write 1, CONFIG SET min-replicas-to-write 0, NOREPLICAS",
    "ACL SETUSER default -evalsha, ACL SETUSER default +evalsha, NOPERM",
    "ACL SETUSER default -hset, ACL SETUSER default +hset, rights",
    "SET heatsink:directory text, DEL heatsink:directory, WRONGTYPE"
  })
  void aRefusalIsAProblemUntilItEnds(String cause, String cure, String problem) {
    tier.settle();
    origin.call(cause.split(" "));
    tier.settle();
    assertThat(tier.running).allMatch(member -> member.tier.problem().contains(problem));

    origin.call(cure.split(" "));
    tier.rounds(40);

    assertThat(tier.running).allMatch(member -> member.tier.problem() == null);
    assertThat(second.slotCounts()).containsExactly(8192, 8192);
  }

  @Test
  void theDocumentedRightsAreEnough() {
    origin.call(
        "ACL SETUSER tier on >pw ~heatsink:directory +eval +evalsha +hget +hmget +hset +hdel +pexpire"
            .split(" "));
    tier.running.forEach(member -> member.link.call("AUTH", "tier", "pw"));
    origin.call("SCRIPT", "FLUSH");
    tier.settle();

    first.tier.leave().join();

    assertThat(second.tier.problem()).isNull();
    assertThat(origin.call("ACL", "LOG")).isEqualTo("*0\r\n");
  }

  @Test
  void tiersAreApartAndLeaveNothingBehind() {
    Member other = tier.start("other", Listing.of("127.0.0.1", 3, 0, "", 1));
    tier.settle();
    assertThat(other.slotCounts()).containsExactly(16_384);
    assertThat(origin.call("DBSIZE")).isEqualTo(":1\r\n");
    assertThat(origin.call("PTTL", DIRECTORY_KEY)).matches(":\\d+\r\n");

    tier.running.forEach(member -> member.tier.leave().join());
    tier.rounds(2);

    assertThat(origin.call("DBSIZE")).isEqualTo(":0\r\n");
  }

  @Test
  void aMemberDrainsAnotherAndTheHotKeysGoAlong() {
    List<KeyHint> hotKeys =
        IntStream.range(0, 50).mapToObj(i -> KeyHint.of(("key" + i).getBytes(US_ASCII))).toList();
    tier.settle();
    List<KeyHint> ofFirst =
        hotKeys.stream().filter(key -> first.view.redirect(key.slot()) == null).toList();
    first.setWork(Duration.ZERO, 0, 0, hotKeys);

    assertThat(second.tier.drain(first.listing).join()).isNull();
    tier.until(() -> !first.tier.ownsSlots());

    assertThat(first.askedToDrain).isTrue();
    assertThat(second.askedToDrain).isFalse();
    assertThat(second.expected).isNotEmpty().containsExactlyInAnyOrderElementsOf(ofFirst);
    assertThat(origin.call("HGETALL", DIRECTORY_KEY)).doesNotContain("key1");
  }

  @Test
  void theEmbeddedOriginHoldsADirectoryToo() {
    Vertx vertx = Vertx.vertx();
    try (SteppedTier embedded = new SteppedTier(EmbeddedOrigin.start(vertx, 1 << 20).await())) {
      Member one = embedded.start(1);
      Member two = embedded.start(2);
      one.beforeChange = () -> embedded.connect().call("FLUSHALL");
      embedded.settle();
      assertThat(two.slotCounts()).containsExactly(8192, 8192);

      one.kill();
      embedded.settle();
      assertThat(two.slotCounts()).containsExactly(16_384);
      two.tier.leave().join();
      assertThat(two.link.call("DBSIZE")).isEqualTo(":0\r\n");
    } finally {
      vertx.close().await();
    }
  }
}
