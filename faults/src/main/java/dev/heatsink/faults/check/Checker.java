package dev.heatsink.faults.check;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.heatsink.faults.check.Verdict.Excuse;
import dev.heatsink.faults.check.Verdict.Rule;
import dev.heatsink.faults.history.Cell;
import dev.heatsink.faults.history.History;
import dev.heatsink.faults.history.Op;
import dev.heatsink.faults.history.Reset;
import dev.heatsink.faults.history.Result.Outcome;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Judges a history of n calls in O(n log n). It needs no search, because each value names the write
 * that made it: what is left is to see whether the orders that follow from that form a cycle.
 */
public final class Checker {
  private Checker() {}

  public static Verdict judge(History history) {
    Verdict verdict = new Verdict();
    Leeway leeway = new Leeway(history);
    Order order = new Order(history, leeway);
    for (Op op : history.ops()) {
      if (op.result().outcome() == Outcome.GARBLED) {
        verdict.breach(Rule.REPLY, "A reply makes no sense; the client's log has it", List.of(op));
      } else if (op.isDone() && leeway.mayBeDeposed(op)) {
        verdict.excuse(Excuse.DEPOSED, 1);
      }
    }
    Map<Cell, List<Reset>> resets = history.resets().stream().collect(groupingBy(Reset::cell));
    history.ops().stream()
        .filter(op -> op.isDone() || op.mayHaveWritten())
        .collect(groupingBy(Op::cell, LinkedHashMap::new, toList()))
        .forEach((cell, ops) -> {
          Eras eras = new Eras(cell, resets.getOrDefault(cell, List.of()), leeway);
          switch (cell.kind()) {
            case REGISTER -> new Register(Rule.ORDER, eras, leeway, verdict).judge(ops, order);
            case STALE -> new Register(Rule.STALENESS, eras, leeway, verdict).judge(ops);
            case COUNTER -> new Counter(eras, order, verdict).judge(ops);
            case SUM, HASH, BOARD -> new Total(eras, leeway, verdict).judge(ops);
          }
        });
    order.judge(verdict);
    return verdict;
  }
}
