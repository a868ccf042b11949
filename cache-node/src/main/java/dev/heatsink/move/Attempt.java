package dev.heatsink.move;

import static dev.heatsink.rules.RuleException.require;

import dev.heatsink.move.MoveOrder.Action;
import dev.heatsink.origin.NamedOrigin;
import dev.heatsink.rules.KeyMap;
import dev.heatsink.rules.Move;
import dev.heatsink.rules.Move.Phase;
import dev.heatsink.rules.Rule;
import dev.heatsink.rules.RuleException;
import dev.heatsink.rules.Rules;
import dev.heatsink.rules.Span;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Carries out one order, on the mover's thread. Each step that matters is a compare-and-set on the
 * rules, so another attempt can take over at any point.
 *
 * <p>An attempt makes its links first, then claims the move, then closes the links of all earlier
 * attempts. One that was merely paused thus cannot write when it wakes.
 */
final class Attempt {
  private static final String LINK_PREFIX = "heatsink-mover:";

  final String id = UUID.randomUUID().toString();
  final MoveOrder order;
  final Progress progress = new Progress();

  /** The admin loop may change these two. */
  volatile int keysPerSecond;

  volatile boolean stopped;

  private final Desk desk;
  private final BiFunction<String, String, Site> sites;
  private final Strays strays;
  private final Span keys;

  /** Takes what opens a site, by the names of an origin and of the links. */
  Attempt(MoveOrder order, Desk desk, BiFunction<String, String, Site> sites, Strays strays) {
    this.order = order;
    this.desk = desk;
    this.sites = sites;
    this.strays = strays;
    keys = order.keys();
    keysPerSecond = order.keysPerSecond().orElse(MoveOrder.USUAL_RATE);
  }

  void run() {
    Rules rules = desk.rules();
    Move found = rules.move(keys);
    if (found != null && found.phase() == Phase.MOVED && isWhatWasAsked(found)) {
      progress.notes.add("An earlier command has done this already.");
      return;
    }
    switch (order.action()) {
      case MOVE -> move(found, forth(rules, found));
      case ASSIGN -> {
        move(found, forth(rules, found));
        progress.claimed = false;
        finish(desk.rules().move(keys));
      }
      case BACK, REVERT -> move(found, back(found));
      case FINISH -> finish(found);
      case ABORT -> abort(found);
    }
  }

  // An operator repeats a command whose answer was lost. A second --back must not undo the first.
  private boolean isWhatWasAsked(Move done) {
    return switch (order.action()) {
      case MOVE -> done.to().equals(order.to());
      case BACK -> done.back();
      case REVERT -> done.back() && !Transfer.isLeftOnlyInOldOrigin(desk, done);
      case ASSIGN, FINISH, ABORT -> false;
    };
  }

  private Move forth(Rules rules, @Nullable Move found) {
    if (found == null) {
      String from = rules.originOf(keys);
      require(!from.equals(order.to()), "these keys are in '" + from + "' already");
      return new Move(id, keys, from, order.to(), Phase.COPYING, id, false);
    }
    require(found.isUnderWay() && !found.back() && found.to().equals(order.to()), standing(found));
    return found.in(Phase.COPYING, id);
  }

  private Move back(@Nullable Move found) {
    Move move = existing(found);
    boolean resuming = move.isUnderWay() && move.back();
    require(resuming || move.phase() == Phase.MOVED, standing(move));
    if (order.action() == Action.REVERT) {
      require(
          order.force(), "this gives up every write made since the move; give --force to do that");
    } else {
      requireWhole(move, resuming ? move.from() : move.to());
    }
    if (resuming) {
      return move.in(Phase.COPYING, id);
    }
    requireNoStrays(move);
    return new Move(move.id(), keys, move.to(), move.from(), Phase.COPYING, id, true);
  }

  private void move(@Nullable Move found, Move move) {
    UnaryOperator<Rules> begin = rules -> ruled(rules).withMove(move);
    Sweep sweep = sweep(begin.apply(desk.rules()), move);
    try (Site source = open(move.from(), move);
        Site target = open(move.to(), move)) {
      Preflight preflight = new Preflight(source, target);
      if (order.action() != Action.REVERT) {
        preflight.requireReadableDumps(progress);
        preflight.requireCloseClocks();
      }
      if (target.isCluster() && !source.isCluster()) {
        progress.notes.add(
            "'"
                + move.to()
                + "' is a cluster, where what must be atomic needs its keys in one slot.");
      }
      if (!order.force()) {
        preflight.requireSameUsers();
      }
      if (found == null) {
        requireEmpty(
            target,
            sweep,
            "'%s' already holds some of these keys. If they are left from an aborted move, delete them there");
      }
      if (order.action() == Action.ASSIGN) {
        requireEmpty(source, sweep, "'%s' holds some of these keys; only a move takes them along");
      }
      try {
        long version = claim(found, move, begin, target);
        desk.awaitStored(version, move.from());
        Transfer transfer = new Transfer(desk, move, source, target, sweep, strays);
        if (order.action() == Action.REVERT) {
          transfer.switchOver();
        } else {
          transfer.run(found != null);
        }
      } finally {
        desk.change(rules -> owned(rules) ? rules.withMove(move.in(Phase.COPYING, "")) : rules);
      }
    }
  }

  private void finish(@Nullable Move found) {
    Move move = existing(found);
    require(move.phase() == Phase.MOVED || move.phase() == Phase.FINISHING, standing(move));
    if (move.phase() == Phase.MOVED) {
      requireWhole(move, move.to());
      requireNoStrays(move);
    }
    clear(move, Phase.FINISHING, move.from());
  }

  private void abort(@Nullable Move found) {
    Move move = existing(found);
    require(move.isUnderWay() || move.phase() == Phase.ABORTING, standing(move));
    Move next =
        move.back()
            ? new Move(move.id(), keys, move.to(), move.from(), Phase.MOVED, "", false)
            : move.in(Phase.ABORTING, "");
    // This needs no link, so it works while the target is down.
    desk.change(rules -> {
      Move now = existing(rules.move(keys));
      require(
          now.id().equals(move.id())
              && now.back() == move.back()
              && (now.isUnderWay() || now.phase() == Phase.ABORTING),
          standing(now));
      return rules.withMove(next);
    });
    if (!move.back()) {
      clear(next, Phase.ABORTING, move.to());
    }
  }

  /** Deletes a move's keys from the origin that is not in charge of them, and ends the move. */
  private void clear(Move move, Phase phase, String origin) {
    Move claimed = move.in(phase, id);
    try (Site site = open(origin, move)) {
      long version = claim(move, claimed, rules -> rules.withMove(claimed), site);
      desk.awaitStored(version, origin);
      sweep(desk.rules(), move)
          .over(
              site,
              "deleting from " + origin,
              page -> site.onEach(page, key -> List.of("UNLINK", key)));
      site.requireSameLayout();
    } catch (RuleException failure) {
      Move own = progress.claimed ? claimed : move;
      if (stopped || !own.equals(lastSeen())) {
        throw failure;
      }
      require(order.force(), failure.getMessage() + "; give --force to leave its keys there");
      end(own);
      progress.notes.add(
          "Keys of this move are left in '%s': %s.".formatted(origin, failure.getMessage()));
      return;
    }
    end(claimed);
    Stream.of(NamedOrigin.DEFAULT, move.from(), move.to())
        .forEach(each -> desk.remove(each, field -> field.endsWith(":" + move.id())));
  }

  private void end(Move move) {
    desk.change(rules -> unchanged(rules, move).withoutMove(keys));
  }

  private long claim(@Nullable Move found, Move move, UnaryOperator<Rules> change, Site written) {
    long version =
        desk.change(rules -> {
          require(
              found != null || rules.originOf(keys).equals(move.from()),
              "the keys have moved meanwhile");
          return change.apply(unchanged(rules, found));
        });
    progress.claimed = true;
    String ofMove = LINK_PREFIX + move.id() + ":";
    written.hangUpOn(name -> name.startsWith(ofMove) && !name.equals(ofMove + id));
    return version;
  }

  private Rules unchanged(Rules rules, @Nullable Move found) {
    require(
        Objects.equals(rules.move(keys), found),
        "the move has changed meanwhile; see 'heatsink rules'");
    return rules;
  }

  private boolean owned(Rules rules) {
    Move move = rules.underWay();
    return move != null && move.mover().equals(id);
  }

  private Rules ruled(Rules rules) {
    Rule rule = rules.rule(keys);
    return rule == null ? rules.withRule(keys, "", order.owner()) : rules;
  }

  private Site open(String origin, Move move) {
    return sites.apply(origin, LINK_PREFIX + move.id() + ":" + id);
  }

  private Sweep sweep(Rules rules, Move move) {
    return new Sweep(
        keys.commonPrefix(),
        new KeyMap(rules).keysOf(move),
        () -> keysPerSecond,
        progress,
        this::requireClaim);
  }

  private void requireClaim() {
    Move move = lastSeen();
    require(
        !progress.claimed || (move != null && move.mover().equals(id)),
        "it was aborted, or another node has taken it over");
  }

  private @Nullable Move lastSeen() {
    return desk.keeper().map().rules().move(keys);
  }

  /** The old keys are about to be deleted or overwritten, and may be the only ones left. */
  private void requireWhole(Move move, String origin) {
    require(
        order.force() || Transfer.isSealed(desk, move, origin),
        "'%s' has lost data since the move, as by a flush or a restart, and this would destroy the old keys too. Return to them with --revert, or give --force"
            .formatted(origin));
  }

  private void requireNoStrays(Move move) {
    long count = strays.count(move, desk.fields(NamedOrigin.DEFAULT).getFirst());
    require(
        count == 0 || order.force(),
        "writes (%d) have gone straight to '%s' since the move, and this would destroy them. See 'heatsink rules', save what matters, and give --force"
            .formatted(count, move.from()));
  }

  private static void requireEmpty(Site site, Sweep sweep, String otherwise) {
    sweep.over(
        site,
        "looking for keys in " + site.name(),
        page -> require(page.isEmpty(), otherwise.formatted(site.name())));
  }

  private static Move existing(@Nullable Move found) {
    if (found == null) {
      throw new RuleException("there is no move of exactly these keys; see 'heatsink rules'");
    }
    return found;
  }

  private static String standing(Move move) {
    String resume = move.back() ? "--back or --revert" : "--to " + move.to();
    return switch (move.phase()) {
      case COPYING, FENCED ->
          "they are on their way to '%s': go on with %s, or give up with --abort"
              .formatted(move.to(), resume);
      case MOVED ->
          "they have been moved to '%s': --finish that first, or go --back".formatted(move.to());
      case FINISHING -> "their old keys are being deleted: go on with --finish";
      case ABORTING -> "their move is being aborted: go on with --abort";
    };
  }
}
