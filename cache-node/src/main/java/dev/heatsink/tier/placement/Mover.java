package dev.heatsink.tier.placement;

import dev.heatsink.tier.placement.Burden.Piece;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Moves slots from overloaded members to the least loaded, heaviest first, so that few have to go.
 *
 * <p>In a tier close to balance nobody has room for a heavy slot. A member may then take it and
 * pass on slots of at most half its weight, so every chain of moves comes to an end.
 */
final class Mover {
  /** The level up to which a member is filled. */
  private static final double FULL = (Burden.LOW + Burden.HIGH) / 2;

  /** The level below which a member is not emptied, while lighter slots can do the job. */
  private static final double EMPTY = 0.98;

  /** A slot with less than this part of its owner's share is not worth a move. */
  private static final double NEGLIGIBLE = 1e-5;

  /** The bounds on a member's slots, over the number that its weight is due. */
  private static final double MOST_SLOTS = 2;

  private static final double FEWEST_SLOTS = 1.0 / 16;

  private final Draft draft;
  private final Collection<Burden> burdens;
  private final Queue<Burden> givers = new ArrayDeque<>();
  private final BitSet moved = new BitSet();

  Mover(Draft draft, Collection<Burden> burdens) {
    this.draft = draft;
    this.burdens = burdens;
  }

  void plan(Collection<Burden> overloaded) {
    burdens.stream()
        .filter(b -> overloaded.contains(b) || (b.level() > FULL && b.hasGained()))
        .filter(burden -> !burden.isBypassed(draft))
        .sorted(Comparator.comparingDouble(Burden::level).reversed())
        .forEach(givers::add);
    while (!givers.isEmpty()) {
      Burden giver = givers.remove();
      shedHeavy(giver);
      for (Piece piece : List.copyOf(giver.pieces())) {
        if (isLight(giver, piece)) {
          tryMove(giver, piece);
        }
      }
      shedUnlisted(giver);
    }
  }

  /** Gives up spread slots, or more than the excess, but only if the light ones will not do. */
  private void shedHeavy(Burden giver) {
    List<Piece> pieces = List.copyOf(giver.pieces());
    for (int lightest = pieces.size() - 1; lightest >= 0; lightest--) {
      Piece piece = pieces.get(lightest);
      if (!isLight(giver, piece) && !giver.isAnchor(piece)) {
        double light =
            giver.pieces().stream().filter(p -> isLight(giver, p)).mapToDouble(Piece::work).sum();
        if (giver.levelWith(-light - giver.report().restWork()) <= FULL) {
          return;
        }
        tryMove(giver, piece);
      }
    }
  }

  private boolean isLight(Burden giver, Piece piece) {
    return giver.levelWith(-piece.work()) >= EMPTY
        && !giver.isAnchor(piece)
        && !draft.isSpread(piece.slot());
  }

  /** Takes each slot that the report only sums to weigh the same as the others. */
  private void shedUnlisted(Burden giver) {
    if (giver.report().restWork() == 0 || !wantsToGive(giver)) {
      return;
    }
    BitSet unlisted = draft.ownedBy(giver.member());
    giver.report().heaviest().forEach(listed -> unlisted.clear(listed.slot()));
    draft.spreadSlots().forEach(unlisted::clear);
    unlisted.andNot(moved);
    double each = giver.report().restWork() / unlisted.cardinality();
    unlisted.stream().forEach(slot -> tryMove(giver, new Piece(slot, each)));
  }

  private boolean wantsToGive(Burden giver) {
    return giver.level() > Burden.LOW
        && giver.mayGive()
        && draft.count(giver.member()) - 1 >= FEWEST_SLOTS * draft.fairSlots(giver.member());
  }

  private void tryMove(Burden giver, Piece piece) {
    if (!wantsToGive(giver) || piece.work() < NEGLIGIBLE * giver.share()) {
      return;
    }
    List<Integer> servers = draft.servers(piece.slot());
    Burden taker = takerOf(piece, giver, servers);
    if (taker == null) {
      return;
    }
    servers.set(servers.indexOf(giver.member()), taker.member());
    draft.placeByLoad(piece.slot(), servers);
    moved.set(piece.slot());
    giver.give(piece);
    taker.take(piece.work());
    if (taker.level() > FULL) {
      givers.add(taker);
    }
  }

  private @Nullable Burden takerOf(Piece piece, Burden giver, List<Integer> servers) {
    Comparator<Burden> order = Comparator.comparingDouble(taker -> taker.levelWith(piece.work()));
    if (servers.size() > 1) {
      List<Integer> staying = servers.stream().filter(s -> s != giver.member()).toList();
      order = Spreader.acrossZones(draft, staying).thenComparing(order);
    }
    Burden best = null;
    for (Burden taker : burdens) {
      if ((best == null || order.compare(taker, best) < 0)
          && taker.level() < giver.level()
          && !servers.contains(taker.member())
          && canTake(taker, piece, giver)) {
        best = taker;
      }
    }
    return best;
  }

  private boolean canTake(Burden taker, Piece piece, Burden giver) {
    if (!taker.mayTake()
        || draft.count(taker.member()) + 1 > MOST_SLOTS * draft.fairSlots(taker.member())) {
      return false;
    }
    if (taker.levelWith(piece.work()) <= FULL) {
      return true;
    }
    if (taker.level() > Burden.HIGH || !taker.mayGive() || taker.isBypassed(draft)) {
      return false;
    }
    double couldPassOn =
        taker.pieces().stream()
            .filter(own -> own.work() <= piece.work() / 2 && !draft.isSpread(own.slot()))
            .mapToDouble(Piece::work)
            .sum();
    // Where no member can end up merely full, halving the excess is still worth a move.
    return taker.levelWith(piece.work() - couldPassOn) <= Math.max(FULL, (1 + giver.level()) / 2);
  }
}
