package dev.heatsink.tier.placement;

import static dev.heatsink.tier.placement.Burden.FULL;
import static dev.heatsink.tier.placement.Burden.HIGH;
import static dev.heatsink.tier.placement.Burden.LOW;

import dev.heatsink.tier.placement.Burden.Piece;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Moves slots from overloaded members to the least loaded, in one pass over all the tier's slots,
 * heaviest first, so that few have to go.
 *
 * <p>In a tier close to balance nobody has room for a heavy slot. A member may then take it and
 * pass on lighter ones when their turn comes, so every chain of moves comes to an end.
 */
final class SlotMover {
  /** The level below which a member is not emptied, while lighter slots can do the job. */
  private static final double EMPTY = 0.98;

  /** What a move must gain if it leaves the taker more than full. It is above the noise. */
  private static final double MIN_GAIN = 0.05;

  /** A slot with less than this part of its owner's share is not worth a move... */
  private static final double NEGLIGIBLE = 1e-5;

  /** ...and one with less than this keeps members' numbers of slots within bounds. */
  private static final double LIGHT = 0.01;

  /** Those bounds, over the number that a member's weight is due. */
  private static final double MOST_SLOTS = 2;

  private static final double FEWEST_SLOTS = 1.0 / 16;

  private final TableDraft draft;
  private final Map<Integer, Burden> burdens;
  private final Spreader spreader;
  private final Set<Burden> givers;

  SlotMover(TableDraft draft, Map<Integer, Burden> burdens, Collection<Burden> overloaded) {
    this.draft = draft;
    this.burdens = burdens;
    givers = new HashSet<>(overloaded);
    spreader = new Spreader(draft, burdens, this::add);
  }

  void plan() {
    Set<Integer> resized = spreader.resizeAll(Set.copyOf(givers));
    if (givers.isEmpty()) {
      return;
    }
    List<Piece> pieces =
        burdens.values().stream()
            .flatMap(burden -> burden.pieces().stream())
            .sorted(Piece.HEAVIEST_FIRST)
            .toList();
    for (Piece piece : pieces) {
      Burden giver = Objects.requireNonNull(burdens.get(piece.member()));
      giver.judge();
      if (mayGo(giver, piece) && !resized.contains(piece.slot())) {
        judge(giver, piece);
      }
    }
  }

  private boolean mayGo(Burden giver, Piece piece) {
    int member = giver.member();
    return givers.contains(giver)
        && giver.level() > LOW
        && giver.mayGive()
        && piece.work() >= NEGLIGIBLE * giver.share()
        && (!isLight(giver, piece)
            || draft.count(member) - 1 >= FEWEST_SLOTS * draft.fairSlots(member));
  }

  /** A member's heaviest slot, a spread one, or more than the excess goes only as a last resort. */
  private void judge(Burden giver, Piece piece) {
    double ifKept = giver.floorWith(0);
    boolean lastResort =
        giver.isHeaviest(piece)
            || draft.isSpread(piece.slot())
            || giver.levelWith(-piece.work()) < EMPTY;
    if (lastResort && ifKept <= FULL) {
      return;
    }
    List<Integer> servers = draft.servers(piece.slot());
    Optional<Burden> taker = takerOf(piece, servers, Math.max(FULL, ifKept - MIN_GAIN));
    if (taker.isPresent()) {
      servers.set(servers.indexOf(giver.member()), taker.get().member());
      draft.placeByLoad(piece.slot(), servers);
      giver.give(piece);
      add(taker.get(), piece.work());
    } else if (servers.size() == 1 && piece.work() > HIGH * giver.share()) {
      spreader.spread(piece.slot());
    }
  }

  private void add(Burden taker, double work) {
    taker.take(work);
    if (taker.level() > FULL) {
      givers.add(taker);
    }
  }

  /** Looks for a member that can take the piece and still get down to the given level. */
  private Optional<Burden> takerOf(Piece piece, List<Integer> servers, double level) {
    Comparator<Burden> order =
        Comparator.comparingDouble(taker -> Math.max(FULL, taker.floorWith(piece.work())));
    if (servers.size() > 1) {
      List<Integer> staying = servers.stream().filter(s -> s != piece.member()).toList();
      order = order.thenComparing(Spreader.acrossZones(draft, staying));
    }
    return burdens.values().stream()
        .filter(taker -> piece.work() <= HIGH * taker.share())
        .filter(taker -> taker.floorWith(piece.work()) <= level)
        .filter(taker -> !isLight(taker, piece) || hasRoom(taker, piece))
        .filter(taker -> !servers.contains(taker.member()))
        .min(order.thenComparingDouble(taker -> taker.levelWith(piece.work())));
  }

  private boolean hasRoom(Burden taker, Piece piece) {
    return taker.levelWith(piece.work()) <= FULL
        && draft.count(taker.member()) + 1 <= MOST_SLOTS * draft.fairSlots(taker.member());
  }

  private static boolean isLight(Burden burden, Piece piece) {
    return piece.work() < LIGHT * burden.share();
  }
}
