package dev.heatsink.tier.placement;

import dev.heatsink.tier.placement.Gauges.Gauge;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.IntToDoubleFunction;

/** Decides whether the reports are fit to act on, and if so plans one step of moves for load. */
final class Leveller {
  private static final long MAX_AGE_MILLIS = 2500;

  /** A tier is idle unless some member keeps this much of one event loop busy. */
  private static final double IDLE_LOAD = 0.1;

  /** The part of the members whose reports a step waits for, and for how long. */
  private static final double QUORUM = 0.95;

  private static final long PATIENCE_MILLIS = 3000;

  private final Gauges gauges = new Gauges();
  private long version = -1;
  private long versionSeenMillis;

  /** The draft must not differ yet from the table of this version. */
  void plan(TableDraft draft, long tableVersion, Map<String, LoadReport> reports, long nowMillis) {
    if (tableVersion != version) {
      version = tableVersion;
      versionSeenMillis = nowMillis;
    }
    Map<String, LoadReport> recent = recent(draft, reports, nowMillis);
    if (draft.size() == 1
        || recent.values().stream().noneMatch(r -> r.load() >= IDLE_LOAD && r.work() > 0)) {
      return;
    }
    // What a member pays for work does not depend on the table. What work it has does.
    gauges.update(recent);
    Map<Integer, LoadReport> current = new LinkedHashMap<>();
    for (int member = 0; member < draft.size(); member++) {
      LoadReport report = recent.get(draft.member(member).id());
      if (report != null && report.tableVersion() == version) {
        current.put(member, report);
      }
    }
    long expected = draft.members().stream().filter(member -> !member.isDraining()).count();
    if (current.size() >= QUORUM * expected
        || Math.abs(nowMillis - versionSeenMillis) >= PATIENCE_MILLIS) {
      level(draft, current);
    }
  }

  private static Map<String, LoadReport> recent(
      TableDraft draft, Map<String, LoadReport> reports, long nowMillis) {
    Map<String, LoadReport> recent = new LinkedHashMap<>();
    for (Member member : draft.members()) {
      LoadReport report = reports.get(member.id());
      if (report != null
          && !member.isDraining()
          && Math.abs(nowMillis - report.endMillis()) <= MAX_AGE_MILLIS) {
        recent.put(member.id(), report);
      }
    }
    return recent;
  }

  private void level(TableDraft draft, Map<Integer, LoadReport> reports) {
    double work = reports.values().stream().mapToDouble(LoadReport::work).sum();
    if (work == 0) {
      return;
    }
    IntToDoubleFunction capacity = m -> draft.member(m).weight() / gauge(draft, m).price();
    double capacities = reports.keySet().stream().mapToDouble(capacity::applyAsDouble).sum();
    Map<Integer, Burden> burdens = new LinkedHashMap<>();
    Set<Burden> overloaded = new LinkedHashSet<>();
    double bypassing = 0;
    for (Map.Entry<Integer, LoadReport> entry : reports.entrySet()) {
      int member = entry.getKey();
      LoadReport report = entry.getValue();
      double share = work * capacity.applyAsDouble(member) / capacities;
      Burden burden = new Burden(draft, member, report, share);
      boolean isOverloaded = gauge(draft, member).isOverloaded(report, burden.level());
      burdens.put(member, burden);
      if (burden.isBypassed()) {
        bypassing += report.work();
      } else if (isOverloaded) {
        overloaded.add(burden);
      }
    }
    if (bypassing > work / 2) {
      return;
    }
    new SlotMover(draft, burdens, overloaded).plan();
    if (draft.isChanged()) {
      draft.keepCounts();
    }
  }

  private Gauge gauge(TableDraft draft, int member) {
    return gauges.of(draft.member(member).id());
  }
}
