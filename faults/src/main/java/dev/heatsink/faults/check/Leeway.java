package dev.heatsink.faults.check;

import static java.util.stream.Collectors.groupingBy;

import dev.heatsink.faults.history.Cell;
import dev.heatsink.faults.history.History;
import dev.heatsink.faults.history.Lapse;
import dev.heatsink.faults.history.Op;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How far the guarantees let a call stray from its own time and its connection's order. */
final class Leeway {
  private final long stalenessNanos;
  private final Map<String, List<Lapse>> lapsesByTag;
  private final Map<Cell, List<Lapse>> lapsesByCell = new HashMap<>();

  Leeway(History history) {
    stalenessNanos = history.stalenessNanos();
    lapsesByTag = history.lapses().stream().collect(groupingBy(Lapse::tag));
  }

  /** Returns the earliest time at which it may take effect. */
  long earliest(Op op) {
    Lapse deposal = op.observes() ? lapseDuring(op, Lapse.Kind.DEPOSED) : null;
    return deposal == null ? bound(op) : Math.min(bound(op), deposal.from());
  }

  boolean mayBeDeposed(Op op) {
    return op.observes() && lapseDuring(op, Lapse.Kind.DEPOSED) != null;
  }

  /** Returns whether it must keep its session's order, at least among the calls for its key. */
  boolean isOrdered(Op op) {
    return op.call().isOrdered() && !mayBeDeposed(op);
  }

  boolean isMoving(Op op) {
    return lapseDuring(op, Lapse.Kind.MOVING) != null;
  }

  private long bound(Op op) {
    boolean stale = op.isRead() && op.cell().kind() == Cell.Kind.STALE;
    return op.invoked() - (stale ? stalenessNanos : 0);
  }

  private @Nullable Lapse lapseDuring(Op op, Lapse.Kind kind) {
    for (Lapse lapse :
        lapsesByCell.computeIfAbsent(
            op.cell(), cell -> lapsesByTag.getOrDefault(cell.tag(), List.of()))) {
      if (lapse.kind() == kind && lapse.from() <= op.completed() && bound(op) <= lapse.to()) {
        return lapse;
      }
    }
    return null;
  }
}
