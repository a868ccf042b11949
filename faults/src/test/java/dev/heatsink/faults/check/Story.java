package dev.heatsink.faults.check;

import dev.heatsink.faults.check.Verdict.Anomaly;
import dev.heatsink.faults.check.Verdict.Rule;
import dev.heatsink.faults.history.Call;
import dev.heatsink.faults.history.Call.Verb;
import dev.heatsink.faults.history.Cell;
import dev.heatsink.faults.history.History;
import dev.heatsink.faults.history.Lapse;
import dev.heatsink.faults.history.Op;
import dev.heatsink.faults.history.Reset;
import dev.heatsink.faults.history.Result;
import dev.heatsink.faults.history.Result.Outcome;
import java.util.ArrayList;
import java.util.List;

/** A history written by hand. {@link #at} says who makes the calls that follow, and when. */
final class Story {
  static final long BOUND = 100;

  private final List<Op> ops = new ArrayList<>();
  private final List<Reset> resets = new ArrayList<>();
  private final List<Lapse> lapses = new ArrayList<>();
  private boolean cluster;
  private String session = Call.UNORDERED;
  private int sequence;
  private long from;
  private long to;

  Story onCluster() {
    cluster = true;
    return this;
  }

  Story at(long from, long to) {
    return at(Call.UNORDERED, from, to);
  }

  Story at(String session, long from, long to) {
    this.session = session;
    this.from = from;
    this.to = to;
    return this;
  }

  Story read(Cell cell, long value) {
    return call(Verb.READ, cell, 0, value);
  }

  /** Makes the last read an MGET of one more key. */
  Story and(Cell cell, long value) {
    sequence--;
    return read(cell, value);
  }

  Story write(Cell cell, long value) {
    return call(Verb.WRITE, cell, value, 0);
  }

  Story increment(Cell cell, long amount, long total) {
    return call(Verb.INCREMENT, cell, amount, total);
  }

  Story add(Cell cell, long amount) {
    return call(Verb.ADD, cell, amount, 0);
  }

  /** Changes how the last call ended. */
  Story ended(Outcome outcome) {
    Op last = ops.removeLast();
    long end = outcome == Outcome.REFUSED ? to : Result.NEVER;
    ops.add(new Op(last.call(), from, new Result(outcome, 0, end)));
    return this;
  }

  Story reset(Cell cell, long value) {
    resets.add(new Reset(cell, value, from, to));
    return this;
  }

  Story keepsAtLeast(Cell cell, long value) {
    resets.add(new Reset(cell, value, from, to, false));
    return this;
  }

  Story lapse(Lapse.Kind kind, Cell cell) {
    lapses.add(new Lapse(kind, cell.tag(), from, to));
    return this;
  }

  Verdict verdict() {
    return Checker.judge(new History(ops, resets, lapses, cluster, BOUND));
  }

  List<Rule> breaches() {
    return verdict().anomalies().stream().map(Anomaly::rule).distinct().toList();
  }

  private Story call(Verb verb, Cell cell, long argument, long value) {
    Call call = new Call(session, ++sequence, verb, cell, argument);
    ops.add(new Op(call, from, new Result(Outcome.DONE, value, to)));
    return this;
  }
}
