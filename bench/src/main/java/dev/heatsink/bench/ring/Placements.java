package dev.heatsink.bench.ring;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.heatsink.core.route.HashSlot;
import dev.heatsink.tier.placement.Balancer;
import dev.heatsink.tier.placement.Member;
import dev.heatsink.tier.placement.SlotTable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Each slot's owner by the ring and by two simpler rules, with no regard to load. */
final class Placements {
  private static final Hasher64 HASHER = Hashing.komihash5_0();
  private static final int VIRTUAL_NODES = 128;
  private static final int ZONES = 3;

  private Placements() {}

  static List<Member> members(int count, SplittableRandom random) {
    String tier = Integer.toHexString(random.nextInt(0x1000, 0x10000));
    return IntStream.range(0, count)
        .mapToObj(index -> new Member("cache-" + tier + "-" + index, 1, "zone-" + index % ZONES))
        .toList();
  }

  static SlotTable settle(SlotTable from, List<Member> members) {
    SlotTable table = from;
    while (true) {
      SlotTable next = new Balancer().next(table, members, Map.of(), 0);
      if (next.version() == table.version()) {
        return table;
      }
      table = next;
    }
  }

  static List<String> owners(SlotTable table) {
    return bySlot(table::owner);
  }

  static List<String> byVirtualNodesAlone(List<Member> members) {
    TreeMap<Long, String> ring = new TreeMap<>();
    for (Member member : members) {
      for (int index = 0; index < VIRTUAL_NODES; index++) {
        ring.put(HASHER.hashCharsToLong(member.id() + "#" + index), member.id());
      }
    }
    return bySlot(slot ->
        Objects.requireNonNullElse(ring.ceilingEntry(HASHER.hashIntToLong(slot)), ring.firstEntry())
            .getValue());
  }

  static List<String> byHashModN(List<Member> members) {
    return bySlot(
        slot -> members.get(Math.floorMod(HASHER.hashIntToLong(slot), members.size())).id());
  }

  private static List<String> bySlot(IntFunction<String> owner) {
    return IntStream.range(0, HashSlot.COUNT).mapToObj(owner).toList();
  }

  static double mostOverMean(List<String> owners, int members) {
    Map<String, Long> counts =
        owners.stream().collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
    return (double) Collections.max(counts.values()) * members / HashSlot.COUNT;
  }

  static double percentMoved(IntFunction<?> before, IntFunction<?> after) {
    return 100.0
        * IntStream.range(0, HashSlot.COUNT)
            .filter(slot -> !before.apply(slot).equals(after.apply(slot)))
            .count()
        / HashSlot.COUNT;
  }
}
