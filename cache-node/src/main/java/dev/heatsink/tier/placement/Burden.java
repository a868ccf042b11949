package dev.heatsink.tier.placement;

import dev.heatsink.core.route.HashSlot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * One member's work as its report tells it, kept up to date with the moves that a step plans. Its
 * level is that work over its share, so a tier in balance has every member at 1.
 */
final class Burden {
  /** Above this level a member sheds slots... */
  static final double HIGH = 1.05;

  /** ...until it is down to this one. The gap between the two is what keeps slots still. */
  static final double LOW = 1.01;

  /** Standard deviations by which a count must exceed {@link #HIGH}, as counts vary by chance. */
  private static final double CONFIDENCE = 3;

  /** A member gives, and takes, this part of its fair number of slots in a step... */
  private static final int STEP_DIVISOR = 32;

  /** ...or this many, if that is more. */
  private static final int MIN_STEP = 8;

  /** A slot's work on this member. */
  record Piece(int slot, double work) {}

  private final int member;
  private final LoadReport report;
  private final double share;
  private final List<Piece> pieces = new ArrayList<>();
  private double work;
  private double heaviest;
  private int mayGive;
  private int mayTake;

  Burden(Draft draft, int member, LoadReport report, double share) {
    this.member = member;
    this.report = report;
    this.share = share;
    work = report.work();
    mayGive = Math.max(MIN_STEP, (int) draft.fairSlots(member) / STEP_DIVISOR);
    mayTake = mayGive;
    for (LoadReport.Listed listed : report.heaviest()) {
      if (draft.serves(member, listed.slot())) {
        pieces.add(new Piece(listed.slot(), report.workOf(listed)));
      }
    }
    pieces.sort(Comparator.comparingDouble(piece -> -piece.work()));
    heaviest = pieces.isEmpty() ? 0 : pieces.get(0).work();
  }

  int member() {
    return member;
  }

  LoadReport report() {
    return report;
  }

  double share() {
    return share;
  }

  double level() {
    return levelWith(0);
  }

  double levelWith(double moreWork) {
    return (work + moreWork) / share;
  }

  boolean isOverloaded(double doubt) {
    double chance = CONFIDENCE / Math.sqrt(Math.max(1, report.requests()));
    return level() * (1 - chance) > HIGH + doubt;
  }

  /**
   * Returns whether most of its requests came with no regard to the table. If none did, slots that
   * it does not own would have as large a part in its work as they have in the ring.
   */
  boolean isBypassed(Draft draft) {
    double foreignSlots = 1 - (double) draft.count(member) / HashSlot.COUNT;
    return report.foreignWork() > report.work() * foreignSlots / 2;
  }

  /** Returns the listed slots that this step has not touched, heaviest first. */
  List<Piece> pieces() {
    return pieces;
  }

  /** A member's heaviest slot stays, and the others make way: moving it only moves the problem. */
  boolean isAnchor(Piece piece) {
    return piece.work() >= heaviest && piece.equals(pieces.get(0));
  }

  /** Returns the work that a slot was measured to bring, or zero if it is not listed. */
  double workOf(int slot) {
    return pieces.stream().filter(piece -> piece.slot() == slot).mapToDouble(Piece::work).sum();
  }

  /** Drops a slot whose work is about to be shared out anew. */
  void release(int slot) {
    work -= workOf(slot);
    pieces.removeIf(piece -> piece.slot() == slot);
  }

  void give(Piece piece) {
    pieces.remove(piece);
    work -= piece.work();
    mayGive--;
  }

  void take(double moreWork) {
    work += moreWork;
    heaviest = Math.max(heaviest, moreWork);
    mayTake--;
  }

  /** Returns whether this step has added to its work. */
  boolean hasGained() {
    return work > report.work();
  }

  boolean mayGive() {
    return mayGive > 0;
  }

  boolean mayTake() {
    return mayTake > 0;
  }
}
