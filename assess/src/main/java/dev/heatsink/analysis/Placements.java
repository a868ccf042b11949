package dev.heatsink.analysis;

import dev.heatsink.analysis.Findings.Skew;
import dev.heatsink.core.route.HashSlot;
import dev.heatsink.tier.placement.Balancer;
import dev.heatsink.tier.placement.LoadReport;
import dev.heatsink.tier.placement.Member;
import dev.heatsink.tier.placement.SlotTable;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** How evenly several ways of placing keys would load some nodes, over the whole trace. */
final class Placements {
  private static final Duration ROUND = Duration.ofMillis(500);
  private static final int ROUNDS = 40;

  /** The load that the balancer is shown: enough for it to trust the counts. */
  private static final double REQUESTS_PER_NODE_AND_ROUND = 100_000;

  private static final long NANOS_PER_REQUEST = 2500;

  private final List<Member> members;
  private final long[] bySlot = new long[HashSlot.COUNT];
  private final double[] byHash;
  private final KeySample sample = new KeySample();
  private long uses;

  Placements(int nodes) {
    members = IntStream.range(0, nodes).mapToObj(node -> new Member("" + node, 1, "")).toList();
    byHash = new double[nodes];
  }

  void add(Use use) {
    uses++;
    bySlot[use.slot()]++;
    byHash[Math.floorMod(use.hash(), byHash.length)]++;
    sample.add(use);
  }

  long distinctKeys() {
    return sample.distinctKeys();
  }

  List<Skew> skew() {
    if (uses == 0) {
      return List.of();
    }
    double[] bySlotRange = new double[members.size()];
    for (int slot = 0; slot < HashSlot.COUNT; slot++) {
      bySlotRange[slot * members.size() / HashSlot.COUNT] += (double) bySlot[slot];
    }
    SlotTable ring = new Balancer().next(SlotTable.EMPTY, members, Map.of(), 0);
    return List.of(
        skewOf("key ranges", sample.loadByRange(members.size())),
        skewOf("slot ranges", bySlotRange),
        skewOf("hash mod N", byHash),
        skewOf("ring", loadsUnder(ring)),
        skewOf("ring, balanced", loadsUnder(balance(ring))));
  }

  /** Runs the leader's balancer, as if the trace's mix of slots went on for some seconds. */
  private SlotTable balance(SlotTable ring) {
    Balancer balancer = new Balancer();
    SlotTable table = ring;
    for (int round = 1; round <= ROUNDS; round++) {
      long now = round * ROUND.toMillis();
      table = balancer.next(table, members, reports(table, now), now);
    }
    return table;
  }

  private Map<String, LoadReport> reports(SlotTable table, long now) {
    double scale = REQUESTS_PER_NODE_AND_ROUND * members.size() / uses;
    long[][] requests = new long[members.size()][HashSlot.COUNT];
    share(table, (node, slot, part) -> requests[node][slot] = Math.round(part * scale));
    long[] bytes = new long[HashSlot.COUNT];
    Map<String, LoadReport> reports = new HashMap<>();
    for (int node = 0; node < members.size(); node++) {
      String id = members.get(node).id();
      Duration busy = Duration.ofNanos(Arrays.stream(requests[node]).sum() * NANOS_PER_REQUEST);
      reports.put(id, LoadReport.of(table, id, now, ROUND, busy, requests[node], bytes));
    }
    return reports;
  }

  private double[] loadsUnder(SlotTable table) {
    double[] loads = new double[members.size()];
    share(table, (node, _, part) -> loads[node] += part);
    return loads;
  }

  private interface Taker {
    void take(int node, int slot, double uses);
  }

  /** Shares each slot's uses evenly among its servers, as the SDK does. */
  private void share(SlotTable table, Taker taker) {
    for (int slot = 0; slot < HashSlot.COUNT; slot++) {
      if (bySlot[slot] > 0) {
        List<String> servers = table.servers(slot);
        for (String server : servers) {
          taker.take(Integer.parseInt(server), slot, (double) bySlot[slot] / servers.size());
        }
      }
    }
  }

  private static Skew skewOf(String placement, double[] loads) {
    var summary = Arrays.stream(loads).summaryStatistics();
    return new Skew(placement, summary.getMax() / summary.getAverage());
  }
}
