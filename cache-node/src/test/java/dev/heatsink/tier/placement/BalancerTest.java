package dev.heatsink.tier.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.heatsink.core.route.HashSlot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.ToLongBiFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BalancerTest {
  private final List<Member> members = new ArrayList<>();
  private final Map<String, LoadReport> reports = new HashMap<>();
  private final long[] demand = new long[HashSlot.COUNT];
  private Balancer balancer = new Balancer();
  private SlotTable table = SlotTable.EMPTY;
  private long now;
  private long reportAge;
  private ToLongFunction<String> nanosPerRequest = _ -> 10_000;
  private ToLongBiFunction<String, Integer> routing =
      (id, slot) ->
          table.servers(slot).contains(id) ? demand[slot] / table.servers(slot).size() : 0;

  BalancerTest() {
    IntStream.range(0, 4).forEach(i -> members.add(new Member("n" + i, 1, "zone" + i / 2)));
    run(1);
  }

  private void run(int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
      now += 500;
      table = SlotTable.decode(balancer.next(table, members, reports, now).encode());
    }
  }

  private void runWithReports(int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
      members.forEach(member -> reports.put(member.id(), measure(member.id(), table)));
      run(1);
    }
  }

  private LoadReport measure(String id, SlotTable under) {
    long[] requests = slots().mapToLong(slot -> routing.applyAsLong(id, slot)).toArray();
    Duration busy =
        Duration.ofNanos(Arrays.stream(requests).sum() * nanosPerRequest.applyAsLong(id));
    return LoadReport.decode(
        LoadReport.of(under, id, now - reportAge, Duration.ofMillis(500), busy, requests, requests)
            .encode());
  }

  private static IntStream slots() {
    return IntStream.range(0, HashSlot.COUNT);
  }

  private int[] movedSince(SlotTable before) {
    return slots().filter(slot -> !before.owner(slot).equals(table.owner(slot))).toArray();
  }

  private void overloadFirstMember() {
    Arrays.fill(demand, 5);
    slots().filter(s -> table.owner(s).equals("n0")).limit(40).forEach(s -> demand[s] = 500);
  }

  @Test
  void theOrderOfMembersDoesNotMatter() {
    Collections.reverse(members);
    assertThat(new Balancer().next(SlotTable.EMPTY, members, Map.of(), 7)).isEqualTo(table);
  }

  @Test
  void aJoinMovesAFifthInStepsAndOnlyToTheNewcomer() {
    SlotTable before = table;
    members.add(new Member("new", 1, ""));
    run(1);
    assertThat(table.slotCount("new")).isBetween(1, 600);
    assertThat(balancer.next(table, members, reports, now + 1)).isSameAs(table);
    run(6);
    assertThat(movedSince(before)).hasSize(table.slotCount("new")).hasSizeBetween(3276, 3277);
  }

  @Test
  void aDeathTakesOneStepAndADrainSeveral() {
    SlotTable before = table;
    members.remove(3);
    run(1);
    assertThat(movedSince(before)).hasSize(before.slotCount("n3"));
    members.set(0, new Member("n0", 0, ""));
    run(1);
    assertThat(table.slotCount("n0")).isGreaterThan(4000);
    run(6);
    assertThat(table.slotCount("n0")).isZero();
  }

  @Test
  void slotsFollowWeightsThroughRandomChanges() {
    Random random = new Random(1);
    for (int change = 0; change < 40; change++) {
      if (random.nextInt(3) == 0 && members.size() > 1) {
        members.remove(1 + random.nextInt(members.size() - 1));
      }
      members.add(new Member("m" + change, random.nextInt(5), ""));
      run(8);
      double weight = members.stream().mapToInt(Member::weight).sum();
      for (Member member : members) {
        assertThat((double) table.slotCount(member.id()))
            .isCloseTo(HashSlot.COUNT * member.weight() / weight, within(1.01));
      }
    }
  }

  @Test
  void aFewMovesLevelTheLoadAndOutliveALeaderAndAJoin() {
    SlotTable before = table;
    overloadFirstMember();
    runWithReports(8);
    assertThat(reports.values()).allMatch(report -> report.load() < 0.55);
    int[] moved = movedSince(before);
    assertThat(moved).hasSizeBetween(20, 60);

    SlotTable balanced = table;
    balancer = new Balancer();
    runWithReports(8);
    assertThat(table).isEqualTo(balanced);
    members.add(new Member("new", 1, ""));
    run(8);
    assertThat(movedSince(balanced)).hasSizeBetween(3276, 3277).doesNotContain(moved);
  }

  @Test
  void oldReportsAndAnIdleTierMoveNothing() {
    run(20);
    overloadFirstMember();
    reportAge = 5000;
    runWithReports(8);
    reportAge = 0;
    nanosPerRequest = _ -> 100;
    runWithReports(8);
    assertThat(table.version()).isOne();
  }

  @Test
  void reportsFromBeforeTheLastStepMoveNothing() {
    SlotTable before = table;
    overloadFirstMember();
    runWithReports(3);
    SlotTable after = table;
    assertThat(after).isNotEqualTo(before);
    routing = (id, slot) -> before.owner(slot).equals(id) ? demand[slot] : 0;
    for (int tick = 0; tick < 10; tick++) {
      members.forEach(member -> reports.put(member.id(), measure(member.id(), before)));
      run(1);
    }
    assertThat(table).isEqualTo(after);
  }

  @Test
  void trafficThatIgnoresTheRingMovesNothing() {
    routing = (id, _) -> id.equals("n0") ? 9 : 1;
    runWithReports(10);
    assertThat(table.version()).isOne();
  }

  @Test
  void aSlotThatItsOwnerCanServeStaysAndTheOthersMakeWay() {
    String owner = table.owner(7);
    Arrays.fill(demand, 5);
    demand[7] = 20_000;
    runWithReports(12);
    assertThat(table.servers(7)).containsExactly(owner);
    assertThat(table.slotCount(owner)).isLessThan(2000);
  }

  @Test
  void aSlotTooHotForASlowOwnerGoesToAFasterMember() {
    String owner = table.owner(7);
    nanosPerRequest = id -> id.equals(owner) ? 14_000 : 10_000;
    Arrays.fill(demand, 5);
    demand[7] = 24_000;
    runWithReports(12);
    assertThat(table.servers(7)).hasSize(1).doesNotContain(owner);
  }

  @Test
  void quietMembersAreLevelledByRequestsThoughTheirLoopsAreEquallyBusy() {
    overloadFirstMember();
    nanosPerRequest = id -> 75_000_000 / slots().mapToLong(s -> routing.applyAsLong(id, s)).sum();
    runWithReports(8);
    assertThat(reports.values()).allMatch(report -> report.requestsPerSecond() < 54_000);
  }

  @Test
  void aHotSlotIsSpreadAcrossZonesUntilItCools() {
    String owner = table.owner(7);
    Arrays.fill(demand, 5);
    demand[7] = 40_000;
    runWithReports(10);
    assertThat(table.servers(7)).startsWith(owner).hasSizeGreaterThan(1);
    assertThat(members)
        .filteredOn(member -> table.servers(7).subList(0, 2).contains(member.id()))
        .extracting(Member::zone)
        .containsExactly("zone0", "zone1");
    demand[7] = 5;
    runWithReports(4);
    assertThat(table.servers(7)).containsExactly(owner);
  }

  @Test
  void aHotSlotIsNotChasedWhenClientsUseOnlyItsOwner() {
    String owner = table.owner(7);
    routing = (id, slot) -> table.owner(slot).equals(id) ? demand[slot] : 0;
    Arrays.fill(demand, 1);
    demand[7] = 50_000;
    for (int tick = 0; tick < 45; tick++) {
      runWithReports(1);
      assertThat(table.owner(7)).isEqualTo(owner);
    }
    assertThat(table.slotCount(owner)).isEqualTo(HashSlot.COUNT / 4 / 16);
  }

  @Test
  void damagedBytesAreRefusedOrStillMakeSense() {
    demand[7] = 50_000;
    overloadFirstMember();
    runWithReports(4);
    Random random = new Random(1);
    int refused = 0;
    for (int round = 0; round < 1000; round++) {
      boolean isTable = round % 2 == 0;
      byte[] whole = isTable ? table.encode() : measure("n0", table).encode();
      byte[] bytes = round % 10 < 2 ? Arrays.copyOf(whole, whole.length - 1) : whole;
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      try {
        if (isTable) {
          SlotTable next = new Balancer().next(SlotTable.decode(bytes), members, reports, now);
          assertThat(members.stream().mapToInt(member -> next.slotCount(member.id())).sum())
              .isEqualTo(HashSlot.COUNT);
        } else {
          assertThat(LoadReport.decode(bytes).heaviest()).hasSizeLessThan(129);
        }
      } catch (IllegalArgumentException e) {
        assertThat(e).hasMessageStartingWith("invalid ");
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(200);
  }
}
