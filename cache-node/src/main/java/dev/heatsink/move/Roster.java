package dev.heatsink.move;

import dev.heatsink.origin.NamedOrigin;
import dev.heatsink.rules.Enrolment;
import dev.heatsink.rules.Move;
import dev.heatsink.rules.RuleException;
import dev.heatsink.rules.RuleKeeper;
import dev.heatsink.tier.Census;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The nodes that may be using a move's old origin. The mover's thread owns it. */
final class Roster {
  /** Allows for clocks that run at slightly different rates. */
  private static final long LAPSE_NANOS = RuleKeeper.LEASE_NANOS + RuleKeeper.LEASE_NANOS / 20;

  private static final long LIVELY_NANOS = TimeUnit.MILLISECONDS.toNanos(300);
  private static final long NOTICE_NANOS = TimeUnit.MILLISECONDS.toNanos(1500);
  private static final long CHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  /** As long as this field is there, no enrolment has been evicted. */
  private static final String SEAL = "roster";

  private record Sighting(Enrolment enrolment, long since, boolean moved) {
    boolean hasLapsedBy(long time) {
      return time - since > LAPSE_NANOS;
    }
  }

  private final Desk desk;
  private final Move move;
  private final long openedAt;
  private final Map<String, Sighting> byRun = new HashMap<>();
  private long readAt;
  private boolean whole;

  /** Starts afresh. The move must be in the old origin's rules already. */
  Roster(Desk desk, Move move) {
    this.desk = desk;
    this.move = move;
    clear(desk, move);
    desk.set(move.from(), SEAL, move.mover());
    openedAt = System.nanoTime();
  }

  static void clear(Desk desk, Move move) {
    Stream.of(move.from(), move.to(), NamedOrigin.DEFAULT)
        .distinct()
        .forEach(origin ->
            desk.remove(
                origin, field -> field.startsWith(Enrolment.FIELD_PREFIX) || field.equals(SEAL)));
  }

  /** Throws if a live node of any tier could not follow the keys. */
  void requireAllNodes() {
    List<Census.Entry> before = missing();
    if (before.isEmpty()) {
      return;
    }
    Waiting.forNanos(NOTICE_NANOS);
    Set<String> runs =
        before.stream().map(entry -> entry.member().run()).collect(Collectors.toSet());
    List<String> alive =
        missing().stream()
            .filter(entry -> runs.contains(entry.member().run()) && !before.contains(entry))
            .map(entry -> entry.member().address())
            .toList();
    RuleException.require(
        alive.isEmpty(),
        "these nodes do not use both '%s' and '%s': %s. Give every node the same origins"
            .formatted(move.from(), move.to(), String.join(", ", alive)));
  }

  /** Returns whether each node is known to be alive or to have lost its lease. */
  boolean isSettled() {
    read();
    long now = System.nanoTime();
    return now - openedAt > LAPSE_NANOS
        && byRun.values().stream()
            .allMatch(node ->
                node.hasLapsedBy(readAt) || (node.moved && now - node.since < LIVELY_NANOS));
  }

  /**
   * Returns once every node has confirmed a fence or lost its lease, with those that did not
   * confirm, by their runs. The fence must be in the old origin's rules already.
   */
  Map<String, Enrolment> awaitFence(long version) {
    long allLapsedAt = System.nanoTime() + LAPSE_NANOS;
    while (true) {
      read();
      Map<String, Sighting> silent = new HashMap<>(byRun);
      silent.values().removeIf(node -> node.enrolment.confirmed() >= version);
      if (System.nanoTime() > allLapsedAt
          || (whole && silent.values().stream().allMatch(node -> node.hasLapsedBy(readAt)))) {
        return silent.entrySet().stream()
            .collect(Collectors.toMap(Map.Entry::getKey, node -> node.getValue().enrolment));
      }
      Waiting.forNanos(CHECK_NANOS);
    }
  }

  private void read() {
    readAt = System.nanoTime();
    List<Map<String, String>> copies = desk.fields(move.from());
    whole = copies.stream().allMatch(fields -> move.mover().equals(fields.get(SEAL)));
    long now = System.nanoTime();
    for (Map<String, String> fields : copies) {
      Enrolment.in(fields)
          .forEach((run, enrolment) -> {
            Sighting last = byRun.get(run);
            if (last == null || enrolment.beat() > last.enrolment.beat()) {
              byRun.put(run, new Sighting(enrolment, now, last != null));
            }
          });
    }
  }

  private List<Census.Entry> missing() {
    Set<String> atSource = Enrolment.in(desk.fields(move.from()).getFirst()).keySet();
    Set<String> atTarget = Enrolment.in(desk.fields(move.to()).getFirst()).keySet();
    return desk.census().stream()
        .filter(entry ->
            !atSource.contains(entry.member().run()) || !atTarget.contains(entry.member().run()))
        .toList();
  }
}
