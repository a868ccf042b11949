package dev.heatsink.bench.ring;

import dev.heatsink.core.route.HashSlot;
import dev.heatsink.tier.placement.Balancer;
import dev.heatsink.tier.placement.LoadReport;
import dev.heatsink.tier.placement.Member;
import dev.heatsink.tier.placement.SlotTable;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;

/**
 * A tier in ticks of half a second. Clients follow a table two seconds after it is published: a
 * node reads it in its next round, and redirects them after a grace of three more. A report reaches
 * the leader at the end of the tick it measures, or a tick later, or never. Tables and reports pass
 * through their encodings.
 */
final class Simulation {
  static final int TICKS_PER_SECOND = 2;
  private static final Duration TICK = Duration.ofSeconds(1).dividedBy(TICKS_PER_SECOND);
  private static final double REQUESTS_PER_NODE_AND_TICK = 25_000;
  private static final double NANOS_PER_REQUEST = 10_000;
  private static final int BYTES_PER_REQUEST = 200;
  private static final double SPEED_RANGE = 0.15;
  private static final double BUSY_NOISE = 0.05;
  private static final int TICKS_TO_TAKE_EFFECT = 4;
  private static final double LATE = 0.1;
  private static final double LOST = 0.01;
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  /** Where clients send the requests for a slot that several nodes serve. */
  enum Clients {
    USE_ALL_SERVERS,
    USE_THE_OWNER
  }

  /** A slot's part of all requests that goes to one node. */
  private record Flow(int slot, double part) {}

  private final SplittableRandom random;
  private final Clients clients;
  private final List<Member> members;
  private final double[] slowness;
  private final Map<String, byte[]> delivered = new HashMap<>();
  private final Map<String, byte[]> late = new HashMap<>();
  private final long[] requests = new long[HashSlot.COUNT];
  private final long[] bytes = new long[HashSlot.COUNT];
  private final LongSummaryStatistics leaderNanos = new LongSummaryStatistics();
  private final Queue<SlotTable> pending = new ArrayDeque<>();
  private Balancer balancer = new Balancer();
  private SlotTable published;
  private SlotTable inForce;
  private long nowMillis;
  private double percentMoved;

  Simulation(int nodes, Clients clients, SplittableRandom random) {
    this.random = random;
    this.clients = clients;
    members = Placements.members(nodes, random);
    slowness = random.doubles(nodes, 1 - SPEED_RANGE, 1 + SPEED_RANGE).toArray();
    published = Placements.settle(SlotTable.EMPTY, members);
    inForce = published;
    pending.addAll(Collections.nCopies(TICKS_TO_TAKE_EFFECT, published));
  }

  /** Runs a tick, and returns the busiest node's true load in it over the mean. */
  double tick(double[] demand) {
    nowMillis += TICK.toMillis();
    delivered.putAll(late);
    late.clear();
    Map<String, List<Flow>> flows = route(demand);
    double[] loads = new double[members.size()];
    for (int node = 0; node < loads.length; node++) {
      String id = members.get(node).id();
      List<Flow> own = flows.getOrDefault(id, List.of());
      loads[node] = slowness[node] * own.stream().mapToDouble(Flow::part).sum();
      byte[] report = measure(node, own).encode();
      double fate = random.nextDouble();
      if (fate >= LOST) {
        (fate < LOST + LATE ? late : delivered).put(id, report);
      }
    }
    lead();
    pending.add(published);
    inForce = pending.remove();
    var summary = Arrays.stream(loads).summaryStatistics();
    return summary.getMax() / summary.getAverage();
  }

  private Map<String, List<Flow>> route(double[] demand) {
    Map<String, List<Flow>> flows = new HashMap<>();
    for (int slot = 0; slot < HashSlot.COUNT; slot++) {
      List<String> servers =
          clients == Clients.USE_ALL_SERVERS ? inForce.servers(slot) : List.of(inForce.owner(slot));
      Flow flow = new Flow(slot, demand[slot] / servers.size());
      servers.forEach(id -> flows.computeIfAbsent(id, _ -> new ArrayList<>()).add(flow));
    }
    return flows;
  }

  private LoadReport measure(int node, List<Flow> flows) {
    long total = 0;
    for (Flow flow : flows) {
      long count = poisson(flow.part() * REQUESTS_PER_NODE_AND_TICK * members.size());
      requests[flow.slot()] = count;
      bytes[flow.slot()] = count * BYTES_PER_REQUEST;
      total += count;
    }
    double noise = 1 + BUSY_NOISE * random.nextGaussian();
    Duration busy = Duration.ofNanos((long) (total * NANOS_PER_REQUEST * slowness[node] * noise));
    LoadReport report =
        LoadReport.of(inForce, members.get(node).id(), nowMillis, TICK, busy, requests, bytes);
    for (Flow flow : flows) {
      requests[flow.slot()] = 0;
      bytes[flow.slot()] = 0;
    }
    return report;
  }

  /** Exact for a small mean, and by the normal distribution for a large one. */
  private long poisson(double mean) {
    if (mean > 30) {
      return Math.max(0, Math.round(mean + Math.sqrt(mean) * random.nextGaussian()));
    }
    long count = 0;
    for (double time = random.nextExponential(); time < mean; time += random.nextExponential()) {
      count++;
    }
    return count;
  }

  private void lead() {
    long start = THREADS.getCurrentThreadCpuTime();
    Map<String, LoadReport> reports = new HashMap<>();
    delivered.forEach((id, report) -> reports.put(id, LoadReport.decode(report)));
    SlotTable next = balancer.next(published, members, reports, nowMillis);
    byte[] encoded = next.version() == published.version() ? null : next.encode();
    leaderNanos.accept(THREADS.getCurrentThreadCpuTime() - start);
    if (encoded != null) {
      percentMoved += Placements.percentMoved(published::servers, next::servers);
      published = SlotTable.decode(encoded);
    }
  }

  void changeLeader() {
    balancer = new Balancer();
  }

  /** Returns the percentage of slots whose servers changed since the last call; repeats count. */
  double takePercentMoved() {
    double taken = percentMoved;
    percentMoved = 0;
    return taken;
  }

  SlotTable table() {
    return published;
  }

  int reportBytes() {
    return delivered.values().stream().mapToInt(report -> report.length).sum();
  }

  /** Returns the CPU time of each tick's decoding of reports, balancing, and encoding. */
  LongSummaryStatistics leaderNanos() {
    return leaderNanos;
  }
}
