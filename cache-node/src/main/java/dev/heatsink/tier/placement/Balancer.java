package dev.heatsink.tier.placement;

import static dev.heatsink.core.link.Checks.require;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * Works out the next slot table: first for who is a member, and once that has settled, for load.
 *
 * <p>All that must outlive a leader is in the table. An instance only remembers when it last took a
 * step and averages of recent reports, so a new leader starts with a new one. Not thread-safe.
 */
public final class Balancer {
  private static final long STEP_MILLIS = 400;

  private final Leveller leveller = new Leveller();
  private long lastStepMillis = -STEP_MILLIS;

  /**
   * Returns the table that should follow, with the next version, or the very same object if nothing
   * should change. Call it about twice a second; calling more often does no harm, and neither does
   * dropping a result that could not be published.
   *
   * @param table the published table, or {@link SlotTable#EMPTY}
   * @param members all live members, in any order. One that is missing is dead, and loses its slots
   *     at once. One of weight zero is draining, and loses them in steps, unless all are draining.
   *     With no members, nothing changes.
   * @param reports the latest report of each member, by id; any may be missing or stale
   * @param nowMillis the time on a clock that agrees with the reports' to within a second
   * @throws IllegalArgumentException if members share an id, or there are more than 4,096
   */
  public SlotTable next(
      SlotTable table,
      Collection<Member> members,
      Map<String, LoadReport> reports,
      long nowMillis) {
    if (members.isEmpty()) {
      return table;
    }
    List<Member> sorted = sorted(members);
    boolean allDraining = sorted.stream().allMatch(Member::isDraining);
    TableDraft draft = new TableDraft(table, allDraining ? evenlyWeighted(sorted) : sorted);
    Ring ring = new Ring(draft);
    ring.adoptOrphans();
    if (allDraining) {
      return draft.toTable();
    }
    // A clock that was set back must not hold up a drain.
    boolean stepIsDue = Math.abs(nowMillis - lastStepMillis) >= STEP_MILLIS;
    if (ring.isSettled() && !draft.isChanged()) {
      leveller.plan(draft, table.version(), reports, nowMillis);
    } else if (!ring.isSettled() && stepIsDue) {
      lastStepMillis = nowMillis;
      ring.step();
    }
    return draft.toTable();
  }

  private static List<Member> sorted(Collection<Member> members) {
    require(
        members.size() <= SlotTable.MAX_MEMBERS,
        "a tier has at most " + SlotTable.MAX_MEMBERS + " members, not " + members.size());
    require(
        members.stream().map(Member::id).distinct().count() == members.size(),
        "two members have the same id");
    return members.stream().sorted(Comparator.comparing(Member::id)).toList();
  }

  /** Slots need owners even when everyone is leaving. */
  private static List<Member> evenlyWeighted(List<Member> members) {
    return members.stream().map(member -> new Member(member.id(), 1, member.zone())).toList();
  }
}
