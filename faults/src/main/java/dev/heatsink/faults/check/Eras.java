package dev.heatsink.faults.check;

import dev.heatsink.faults.history.Cell;
import dev.heatsink.faults.history.Op;
import dev.heatsink.faults.history.Reset;
import java.util.ArrayList;
import java.util.List;

/** A cell's life, divided at its resets. A call that overlaps one may be in either era. */
final class Eras {
  private final List<Reset> starts = new ArrayList<>();
  private final Leeway leeway;

  Eras(Cell cell, List<Reset> resets, Leeway leeway) {
    this.leeway = leeway;
    starts.add(new Reset(cell, 0, Long.MIN_VALUE, Long.MIN_VALUE));
    starts.addAll(resets);
  }

  int count() {
    return starts.size();
  }

  Reset start(int era) {
    return starts.get(era);
  }

  /** Returns the first era in which it can have taken effect. */
  int first(Op op) {
    long earliest = leeway.earliest(op);
    int era = count() - 1;
    while (start(era).to() >= earliest) {
      era--;
    }
    return era;
  }

  /** Returns the last such era. */
  int last(Op op) {
    int era = count() - 1;
    while (start(era).from() > op.completed()) {
      era--;
    }
    return era;
  }
}
