package dev.heatsink.faults.check;

import dev.heatsink.faults.check.Verdict.Excuse;
import dev.heatsink.faults.check.Verdict.Rule;
import dev.heatsink.faults.history.Op;
import dev.heatsink.faults.history.Reset;
import java.util.ArrayList;
import java.util.List;

/**
 * Judges a cell that takes adds. A read has at least those acknowledged before it began, and at
 * most those sent before it ended. With none in flight or unknown, that leaves one value. The reply
 * to an increment is a read that has its own amount too.
 */
final class Total {
  /** The two bounds within one era, each as a value at its start and what has come since. */
  private record Bounds(long kept, Amounts owed, long mostKept, Amounts possible) {}

  private final Eras eras;
  private final Leeway leeway;
  private final Verdict verdict;

  Total(Eras eras, Leeway leeway, Verdict verdict) {
    this.eras = eras;
    this.leeway = leeway;
    this.verdict = verdict;
  }

  void judge(List<Op> ops) {
    List<Bounds> bounds = boundsOfEras(ops.stream().filter(op -> !op.isRead()).toList());
    for (Op read : ops.stream().filter(op -> op.isDone() && op.observes()).toList()) {
      long least = Long.MAX_VALUE;
      long most = Long.MIN_VALUE;
      for (Bounds era : bounds.subList(eras.first(read), eras.last(read) + 1)) {
        least = Math.min(least, era.kept + era.owed.before(leeway.earliest(read)));
        most = Math.max(most, era.mostKept + era.possible.before(read.completed() + 1));
      }
      least += read.call().argument();
      if (read.result().value() < least || read.result().value() > most) {
        String what = "The total must be from " + least + " to " + most;
        verdict.breach(Rule.TOTAL, what, List.of(read, eras.start(eras.last(read))));
        return;
      }
    }
  }

  private List<Bounds> boundsOfEras(List<Op> adds) {
    List<Bounds> bounds = new ArrayList<>();
    Reset lastExact = eras.start(0);
    for (int era = 0; era < eras.count(); era++) {
      Reset start = eras.start(era);
      lastExact = start.exact() ? start : lastExact;
      long cleared = lastExact.from();
      bounds.add(
          new Bounds(
              start.value(),
              new Amounts(
                  adds.stream().filter(add -> add.isDone() && add.invoked() > start.to()),
                  Op::completed),
              lastExact.value(),
              new Amounts(adds.stream().filter(add -> add.completed() >= cleared), Op::invoked)));
      if (era > 0) {
        excuse(adds, era, bounds.get(era - 1).kept);
      }
    }
    return bounds;
  }

  private void excuse(List<Op> adds, int era, long keptBefore) {
    Reset reset = eras.start(era);
    long since = eras.start(era - 1).to();
    List<Op> exposed =
        adds.stream()
            .filter(add -> add.isDone() && add.invoked() > since && add.invoked() <= reset.to())
            .toList();
    if (reset.exact()) {
      verdict.excuse(
          Excuse.IN_FLIGHT,
          exposed.stream().filter(add -> add.completed() >= reset.from()).count());
    } else {
      long owed = keptBefore + exposed.stream().mapToLong(add -> add.call().argument()).sum();
      verdict.excuse(Excuse.AT_RISK, Math.max(0, owed - reset.value()));
    }
  }
}
