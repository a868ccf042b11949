package dev.heatsink.move;

import dev.heatsink.origin.NamedOrigin;
import dev.heatsink.rules.Enrolment;
import dev.heatsink.rules.Move;
import dev.heatsink.rules.Move.Phase;
import dev.heatsink.rules.RuleException;
import dev.heatsink.rules.Rules;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Takes a move that the mover has claimed from the first copy to the flip. */
final class Transfer {
  /** Once catching up takes less than this, the fence will be short too. */
  private static final long SHORT_ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private static final long LONGEST_CHASE_NANOS = TimeUnit.SECONDS.toNanos(60);
  private static final long REST_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private static final long LONGEST_HANDOVER_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** Lets the nodes read of the flip and stop enrolling, so that the roster stays cleared. */
  private static final long LINGER_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final Desk desk;
  private final Move move;
  private final Site source;
  private final Site target;
  private final Sweep sweep;
  private final Strays strays;
  private final Progress progress;

  Transfer(Desk desk, Move move, Site source, Site target, Sweep sweep, Strays strays) {
    this.desk = desk;
    this.move = move;
    this.source = source;
    this.target = target;
    this.sweep = sweep;
    this.strays = strays;
    progress = sweep.progress();
  }

  /**
   * Copies and flips, and counts the writes that go straight to the old origin around the flip.
   *
   * @param used whether the target may have keys from earlier
   */
  void run(boolean used) {
    Roster roster = callRoll();
    Mirror mirror = new Mirror(source, target, sweep);
    mirror.copyAll();
    if (used) {
      mirror.prune();
    }
    mirror.verifyAll();
    progress.begin("catching up");
    requireAllNodes(roster);
    foldSalts();
    chase(mirror::catchUp, roster);

    desk.set(move.to(), seal(move), "1");
    desk.set(move.from(), seal(move), "1");
    long fencedAt = System.nanoTime();
    fence(roster);
    mirror.finish();
    source.requireSameLayout();
    target.requireSameLayout();
    long flipped = flip();
    progress.pauseMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - fencedAt);
    afterFlip(flipped, mirror);
  }

  /** Flips without copying anything. */
  void switchOver() {
    if (!isSealed(desk, move, move.to())) {
      progress.notes.add(
          "'" + move.to() + "' has lost data since the move, so the old keys may be gone.");
    }
    Roster roster = callRoll();
    chase(() -> {}, roster);
    desk.set(move.to(), reverted(move), "1");
    fence(roster);
    long flipped = flip();
    handOver();
    spread(flipped);
  }

  /** Returns whether an origin has kept its data since the keys were last copied. */
  static boolean isSealed(Desk desk, Move move, String origin) {
    return has(desk, origin, seal(move));
  }

  /**
   * Returns whether only a move's old origin has kept its keys, and no revert has accepted that.
   */
  static boolean isLeftOnlyInOldOrigin(Desk desk, Move done) {
    return !isSealed(desk, done, done.to())
        && !has(desk, done.to(), reverted(done))
        && isSealed(desk, done, done.from());
  }

  private static boolean has(Desk desk, String origin, String field) {
    return desk.fields(origin).stream().allMatch(fields -> fields.containsKey(field));
  }

  private static String reverted(Move move) {
    return "reverted:" + move.id();
  }

  /**
   * Names a field that is stored beside the rules. Nodes restore lost rules but never this field,
   * so its absence shows that the origin has lost data.
   */
  private static String seal(Move move) {
    return "holds:" + move.id();
  }

  private Roster callRoll() {
    progress.begin("waiting for the nodes");
    Roster roster = new Roster(desk, move);
    requireAllNodes(roster);
    return roster;
  }

  private void requireAllNodes(Roster roster) {
    roster.requireAllNodes();
    List<String> hosts = source.hostsOf(Moves.LINK_WITHOUT_RULES);
    RuleException.require(
        hosts.isEmpty(),
        "nodes on these hosts may not read the rules, and would go on using '%s': %s. Give every node a user with ~heatsink:*; see 'heatsink doctor'"
            .formatted(move.from(), String.join(", ", hosts)));
  }

  /** Catches up again and again, until a round is short and every node is accounted for. */
  private void chase(Runnable catchUp, Roster roster) {
    long deadline = System.nanoTime() + LONGEST_CHASE_NANOS;
    while (true) {
      sweep.check().run();
      boolean settled = roster.isSettled();
      long began = System.nanoTime();
      catchUp.run();
      long took = System.nanoTime() - began;
      if (settled && took < SHORT_ROUND_NANOS) {
        return;
      }
      RuleException.require(
          began < deadline, "the keys change too fast, or are too large, to be caught up with");
      Waiting.forNanos(REST_NANOS - took);
    }
  }

  private void fence(Roster roster) {
    progress.begin("fenced");
    long version = desk.change(rules -> rules.withMove(own(rules).in(Phase.FENCED, move.mover())));
    desk.awaitStored(version, move.from());
    Map<String, Enrolment> silent = roster.awaitFence(version);
    if (!silent.isEmpty()) {
      source.hangUpOn(name -> silent.keySet().stream().map(Moves::linkName).anyMatch(name::equals));
      silent
          .values()
          .forEach(node ->
              progress.notes.add(
                  "Node " + node.address() + " did not confirm the fence, and was cut off."));
    }
    foldSalts();
  }

  /** Puts the target in charge, and returns the version of the rules that says so. */
  private long flip() {
    return desk.change(rules -> rules.flip(own(rules)));
  }

  // The move has happened, whatever fails from here on.
  private void afterFlip(long version, Mirror mirror) {
    try {
      handOver();
      mirror.strayWrites().forEach(key -> strays.note(move, key));
      spread(version);
    } catch (RuleException failure) {
      progress.notes.add("After the flip, " + failure.getMessage() + ".");
    }
  }

  /** Waits until {@link Strays} watches. Before that, only the mover can see a stray write. */
  private void handOver() {
    progress.begin("moved");
    if (!desk.await(() -> strays.isWatching(move), LONGEST_HANDOVER_NANOS)) {
      progress.notes.add(
          "This node cannot watch '%s' yet, so writes that go straight there may be missed. Make sure that no client writes there before you --finish."
              .formatted(move.from()));
    }
  }

  private void spread(long version) {
    desk.awaitStored(version, move.to());
    desk.awaitStored(version, move.from());
    Waiting.forNanos(LINGER_NANOS);
    Roster.clear(desk, move);
  }

  private void foldSalts() {
    if (move.from().equals(NamedOrigin.DEFAULT)) {
      desk.foldSalts(sweep.keys());
    }
  }

  private Move own(Rules rules) {
    Move found = rules.underWay();
    if (found == null || !found.mover().equals(move.mover())) {
      throw new RuleException("it was aborted or taken over, or its fence lasted too long");
    }
    return found;
  }
}
