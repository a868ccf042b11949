package dev.heatsink.tier.placement;

import dev.heatsink.core.route.HashSlot;
import java.util.ArrayList;
import java.util.BitSet;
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

  /** The level up to which a member is filled. */
  static final double FULL = (LOW + HIGH) / 2;

  /** A member gives as many slots in a step as a newcomer takes, or this many if that is more. */
  private static final int MIN_STEP = 64;

  /** A slot's work on a member. */
  record Piece(int member, int slot, double work) {
    static final Comparator<Piece> HEAVIEST_FIRST = Comparator.comparingDouble(p -> -p.work());
  }

  private final int member;
  private final double share;
  private final boolean bypassed;
  private final List<Piece> pieces = new ArrayList<>();

  /** The work of all the pieces before each position. */
  private final double[] sums;

  private int judged;
  private double work;
  private double heaviest;
  private int mayGive;

  Burden(TableDraft draft, int member, LoadReport report, double share) {
    this.member = member;
    this.share = share;
    work = report.work();
    // If no request heeded the table, other members' slots would bring their part of the work.
    double foreignSlots = 1 - (double) draft.count(member) / HashSlot.COUNT;
    bypassed = report.foreignWork() > work * foreignSlots / 2;
    mayGive = bypassed ? 0 : Math.max(MIN_STEP, (int) draft.fairSlots(member) / Ring.STEPS);
    cut(draft, report);
    sums = new double[pieces.size() + 1];
    for (int i = 0; i < pieces.size(); i++) {
      sums[i + 1] = sums[i] + pieces.get(i).work();
    }
  }

  /** Takes each slot that the report only sums to weigh the same as the others. */
  private void cut(TableDraft draft, LoadReport report) {
    BitSet unlisted = report.restWork() == 0 ? new BitSet() : draft.ownedBy(member);
    for (LoadReport.Listed listed : report.heaviest()) {
      unlisted.clear(listed.slot());
      if (draft.serves(member, listed.slot())) {
        pieces.add(new Piece(member, listed.slot(), report.workOf(listed)));
      }
    }
    double each = report.restWork() / unlisted.cardinality();
    unlisted.stream().forEach(slot -> pieces.add(new Piece(member, slot, each)));
    pieces.sort(Piece.HEAVIEST_FIRST);
    heaviest = pieces.isEmpty() ? 0 : pieces.getFirst().work();
  }

  int member() {
    return member;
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

  /** Returns the lowest level that this step can reach by giving pieces not yet judged. */
  double floorWith(double moreWork) {
    int end = Math.min(pieces.size(), judged + mayGive);
    return levelWith(moreWork - (sums[end] - sums[judged]));
  }

  /** Returns whether most of its requests came with no regard to the table. */
  boolean isBypassed() {
    return bypassed;
  }

  /** Returns its slots as they were reported, heaviest first. */
  List<Piece> pieces() {
    return pieces;
  }

  /** Notes that the next of its pieces has had its turn. */
  void judge() {
    judged++;
  }

  boolean isHeaviest(Piece piece) {
    return judged == 1 && piece.work() >= heaviest;
  }

  /** Returns the work that a slot was measured to bring. */
  double workOf(int slot) {
    return pieces.stream().filter(piece -> piece.slot() == slot).mapToDouble(Piece::work).sum();
  }

  void give(Piece piece) {
    work -= piece.work();
    mayGive--;
  }

  void take(double moreWork) {
    work += moreWork;
    heaviest = Math.max(heaviest, moreWork);
  }

  /** Makes it keep what it has for the rest of this step. */
  void hold() {
    mayGive = 0;
  }

  boolean mayGive() {
    return mayGive > 0;
  }
}
