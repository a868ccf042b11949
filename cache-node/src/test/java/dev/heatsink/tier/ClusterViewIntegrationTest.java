package dev.heatsink.tier;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.core.resp.CommandParser;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import dev.heatsink.core.route.HashSlot;
import dev.heatsink.heat.Work;
import dev.heatsink.testkit.RedisServer;
import dev.heatsink.tier.SteppedTier.Member;
import io.lettuce.core.cluster.models.partitions.ClusterPartitionParser;
import io.lettuce.core.cluster.models.partitions.Partitions;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the cluster ports of a tier say, at each step of its changes. */
class ClusterViewIntegrationTest {
  @AutoClose private final RedisServer redis = RedisServer.start();
  @AutoClose private final SteppedTier tier = new SteppedTier(redis.port());
  private final Member first = tier.start(1);

  @Test
  void eachSlotIsServedByTheNodeThatAllName() {
    tier.start("default", Listing.of("::1", 2, 10_002, "", 1));
    tier.start("default", Listing.of("cache-3.example", 3, 10_003, "", 1));
    tier.settle();

    for (Member member : tier.running) {
      Partitions nodes = nodes(member);
      assertThat(nodes).hasSize(3).allMatch(node -> node.getNodeId().matches("[0-9a-f]{40}"));
      for (int slot = 0; slot < HashSlot.COUNT; slot += 7) {
        RedisClusterNode owner = nodes.getPartitionBySlot(slot);
        String address = owner.getUri().getHost() + ":" + owner.getUri().getPort();
        assertThat(String.valueOf(member.view.redirect(slot)))
            .isEqualTo(
                owner.is(RedisClusterNode.NodeFlag.MYSELF)
                    ? "null"
                    : "-MOVED " + slot + " " + address + "\r\n");
        assertThat(owner.getNodeId()).isEqualTo(firstNamed(slot));
      }
    }
    assertThat(answer(first, "CLUSTER NODES").size()).isLessThan(16 << 10);
  }

  @Test
  void nobodyIsSentInACircleWhileMembersLagJoinAndDrain() {
    Random random = new Random(3);
    int redirected = 0;
    for (int round = 0; round < 80; round++) {
      if (round % 12 == 0) {
        tier.start(2 + round);
      } else if (round % 30 == 29) {
        anyOf(random).tier.startDraining();
      }
      Member unlucky = anyOf(random);
      unlucky.cutOff = !unlucky.cutOff && round % 2 == 0;
      tier.rounds(1);
      for (int slot = round; slot < HashSlot.COUNT; slot += 61) {
        for (Member start : tier.running) {
          redirected += follow(start, slot).size() - 1;
        }
      }
    }
    assertThat(redirected).isGreaterThan(1000);
  }

  @Test
  void aNodeWithoutTheDirectoryServesEverythingAndInTimeStandsAlone() {
    tier.start(2);
    tier.settle();
    assertThat(served(first)).isEqualTo(8192);

    first.cutOff = true;
    tier.rounds(3);
    assertThat(served(first)).isEqualTo(HashSlot.COUNT);
    assertThat(nodes(first)).hasSize(2);

    tier.pass(Redirects.FORGET_MILLIS);
    first.tick();
    assertThat(nodes(first)).singleElement().matches(node -> node.getSlots().size() == 16_384);
  }

  @Test
  void theSlotsOfAMemberWithoutAClusterPortGoToTheOthers() {
    Member second = tier.start(2);
    tier.start("default", Listing.of("127.0.0.1", 3, 0, "", 1));
    tier.settle();

    assertThat(nodes(first)).hasSize(2);
    assertThat(served(first) + served(second)).isEqualTo(HashSlot.COUNT);
  }

  @Test
  void aDrainingNodeShowsOneSlotUntilItHasLeftAndThenVanishes() {
    Member second = tier.start(2);
    tier.settle();
    second.tier.startDraining();
    tier.settle();
    assertThat(served(second)).isOne();
    assertThat(nodes(first)).hasSize(2);

    second.tier.leave().join();
    assertThat(nodes(second).getPartitionByNodeId(second.listing.id()).getSlots()).isEmpty();
    tier.rounds(3);
    assertThat(nodes(first)).hasSize(1);
    assertThat(served(second)).isZero();
  }

  @Test
  void aSlotTooHotForOneNodeIsServedByThoseItIsSpreadOver() {
    tier.start(2);
    tier.start(3);
    tier.settle();
    int hot = // not the leader's, so that a report from another clock has to count
        IntStream.range(0, HashSlot.COUNT)
            .filter(s -> first.view.redirect(s) != null)
            .min()
            .orElseThrow();
    for (Member member : tier.running) {
      boolean owner = member.view.redirect(hot) == null;
      member.setWork(Duration.ofMillis(owner ? 450 : 0), hot, owner ? 100_000 : 0, List.of());
    }

    tier.until(() -> first.tier.status().spread().containsKey(hot));
    List<String> servers = first.tier.status().spread().get(hot);
    tier.rounds(1);

    assertThat(servers).hasSizeGreaterThan(1);
    assertThat(tier.running.stream().map(m -> nodes(m).getPartitionBySlot(hot).getNodeId()))
        .hasSameElementsAs(servers);
    assertThat(tier.running)
        .filteredOn(member -> servers.contains(member.listing.id()))
        .allMatch(member -> member.view.redirect(hot) == null);
  }

  @Test
  void aMoveIsNotJudgedBeforeClientsAreRedirected() {
    overloadTheFirstOfTwo();
    long version = first.tier.version();

    tier.until(() -> first.tier.version() > version);

    assertThat(tier.until(() -> first.tier.version() > version + 1))
        .isGreaterThan(Redirects.GRACE_MILLIS);
  }

  @Test
  void aSlotThatIsShedForItsLoadIsStillScannedWhereItWas() {
    overloadTheFirstOfTwo();
    List<Integer> before = slotsWhere(first.view::scans);
    assertThat(before).hasSize(HashSlot.COUNT / 2);

    tier.until(() -> slotsWhere(first.view::lists).size() < before.size());
    assertThat(slotsWhere(first.view::scans)).isEqualTo(before);

    tier.running.forEach(member -> member.work = Work.sum(List.of()));
    tier.settle();
    tier.pass(Redirects.SCAN_MILLIS);
    tier.settle();
    assertThat(slotsWhere(first.view::scans)).isEqualTo(slotsWhere(first.view::lists));
  }

  private static List<Integer> slotsWhere(IntPredicate shown) {
    return IntStream.range(0, HashSlot.COUNT).filter(shown).boxed().toList();
  }

  private void overloadTheFirstOfTwo() {
    Member second = tier.start(2);
    tier.settle();
    for (int slot = 0; slot < HashSlot.COUNT; slot++) {
      (first.view.redirect(slot) == null ? first : second).work.requests()[slot] = 100;
    }
    first.work =
        new Work(
            Duration.ofMillis(400), first.work.requests(), new long[HashSlot.COUNT], List.of());
    second.work =
        new Work(
            Duration.ofMillis(200), second.work.requests(), new long[HashSlot.COUNT], List.of());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "CLUSTER | -ERR wrong number of arguments for 'cluster' command",
        "cluster keyslot {user}:1 | :5474",
        "CLUSTER KEYSLOT | -ERR wrong number of arguments for 'cluster",
        "CLUSTER MYID | $40",
        "CLUSTER INFO | cluster_state:ok",
        "CLUSTER SHARDS | online",
        "CLUSTER HELP | +KEYSLOT <key>",
        "CLUSTER REPLICAS nobody | -ERR Unknown node nobody",
        "CLUSTER MEET 127.0.0.1 1 | -ERR unknown subcommand 'MEET' for a Heatsink tier"
      })
  void subcommandsAreAnsweredOrRefusedByName(String command, String reply) {
    assertThat(answer(first, command).toString()).contains(reply);
  }

  private Member anyOf(Random random) {
    return tier.running.get(random.nextInt(tier.running.size()));
  }

  private String firstNamed(int slot) {
    List<Member> path = follow(first, slot);
    return path.getLast().listing.id();
  }

  private List<Member> follow(Member start, int slot) {
    List<Member> path = new ArrayList<>(List.of(start));
    for (Reply moved = start.view.redirect(slot); moved != null; ) {
      String error = moved.text();
      Member next =
          tier.running.stream()
              .filter(member -> error.endsWith(":" + member.listing.clusterPort()))
              .findAny()
              .orElseThrow();
      assertThat(path.contains(next)).as("a circle for slot %s", slot).isFalse();
      path.add(next);
      moved = next.view.redirect(slot);
    }
    return path;
  }

  private static long served(Member member) {
    return IntStream.range(0, HashSlot.COUNT).filter(s -> member.view.redirect(s) == null).count();
  }

  private static Partitions nodes(Member member) {
    return ClusterPartitionParser.parse(answer(member, "CLUSTER NODES").text());
  }

  private static Reply answer(Member member, String command) {
    byte[] frame = Resp.command(command.split(" "));
    CommandParser parser = new CommandParser();
    parser.parse(frame, 0, frame.length);
    return member.view.answer(parser.command(), false);
  }
}
