package dev.heatsink.faults.check;

import dev.heatsink.faults.check.Verdict.Excuse;
import dev.heatsink.faults.check.Verdict.Rule;
import dev.heatsink.faults.history.Op;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Judges a cell that only grows, so that its values give the order of its calls. Acknowledged
 * increments must not overlap, and those with unknown outcomes must be enough to fill the gaps.
 */
final class Counter {
  private static final Comparator<Op> BY_VALUE =
      Comparator.comparingLong((Op op) -> op.result().value()).thenComparing(Op::isRead);

  private final Eras eras;
  private final Order order;
  private final Verdict verdict;
  private int opening;
  private int closing;

  Counter(Eras eras, Order order, Verdict verdict) {
    this.eras = eras;
    this.order = order;
    this.verdict = verdict;
    closing = order.graph.node(null);
  }

  void judge(List<Op> ops) {
    verdict.excuse(Excuse.IN_FLIGHT, ops.stream().filter(op -> op.isDone() && !isSure(op)).count());
    for (int era = 0; era < eras.count(); era++) {
      List<Op> sure = new ArrayList<>();
      List<Op> possible = new ArrayList<>();
      for (Op op : ops) {
        if (eras.first(op) <= era && era <= eras.last(op) && (isSure(op) || !op.isRead())) {
          (isSure(op) ? sure : possible).add(op);
        }
      }
      sure.sort(BY_VALUE);
      judgeEra(era, sure, new Amounts(possible.stream(), Op::invoked));
    }
  }

  private boolean isSure(Op op) {
    return op.isDone() && eras.first(op) == eras.last(op);
  }

  private void judgeEra(int era, List<Op> ops, Amounts possible) {
    beginStep();
    addToStep(order.add(eras.start(era)));
    Object previous = eras.start(era);
    long level = eras.start(era).value();
    long gaps = 0;
    for (Op op : ops) {
      long found = op.result().value() - (op.isRead() ? 0 : op.call().argument());
      gaps += found - level;
      if (found < level || gaps > possible.before(op.completed() + 1)) {
        String what =
            found < level
                ? "The second found less than the first had left"
                : "The counter has %d more than its acknowledged increments, and only %d are unknown"
                    .formatted(gaps, possible.before(op.completed() + 1));
        verdict.breach(Rule.ONCE, what, List.of(previous, op));
        return;
      }
      if (!(previous instanceof Op last && BY_VALUE.compare(last, op) == 0)) {
        beginStep();
      }
      addToStep(order.add(op));
      level = op.result().value();
      previous = op;
    }
  }

  /** A step is one change, or all reads of one value. It follows all of the step before. */
  private void beginStep() {
    opening = closing;
    closing = order.graph.node(null);
  }

  private void addToStep(int node) {
    order.graph.before(opening, node);
    order.graph.before(node, closing);
  }
}
