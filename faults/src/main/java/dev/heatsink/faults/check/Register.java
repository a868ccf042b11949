package dev.heatsink.faults.check;

import dev.heatsink.faults.check.Verdict.Excuse;
import dev.heatsink.faults.check.Verdict.Rule;
import dev.heatsink.faults.history.Op;
import dev.heatsink.faults.history.Reset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Judges a cell whose written values are unique. A write and the reads of its value must take
 * effect in one unbroken run, so the cell is linearizable if those runs can be put in order
 * (Gibbons and Korach, "Testing Shared Memories", 1997). Staleness only lets a read start earlier.
 */
final class Register {
  /** A write or a reset, and the reads of its value. */
  private final class Version {
    final Object cause;
    final long madeFrom;
    final int node = graph.node(this);
    final List<Op> reads = new ArrayList<>();
    final List<Version> followers = new ArrayList<>();
    long firstEnd;
    long lastStart;
    Object firstToEnd;
    Object lastToStart;
    int causeInOrder;

    Version(Object cause, long from, long to) {
      this.cause = cause;
      madeFrom = from;
      lastStart = from;
      firstEnd = to;
      firstToEnd = cause;
      lastToStart = cause;
    }

    void add(Op read) {
      reads.add(read);
      if (read.completed() < firstEnd) {
        firstEnd = read.completed();
        firstToEnd = read;
      }
      if (leeway.earliest(read) > lastStart) {
        lastStart = leeway.earliest(read);
        lastToStart = read;
      }
    }

    boolean hasRun() {
      return !(cause instanceof Op write) || write.isDone() || !reads.isEmpty();
    }

    @Override
    public String toString() {
      return cause
          + "\n      first to end: "
          + firstToEnd
          + "\n      last to start: "
          + lastToStart;
    }
  }

  private final Rule rule;
  private final Eras eras;
  private final Leeway leeway;
  private final Verdict verdict;
  private final Graph graph = new Graph();
  private final List<Version> ofEra = new ArrayList<>();
  private final Map<Long, Version> written = new LinkedHashMap<>();
  private final IdentityHashMap<Op, Version> versionOf = new IdentityHashMap<>();

  Register(Rule rule, Eras eras, Leeway leeway, Verdict verdict) {
    this.rule = rule;
    this.eras = eras;
    this.leeway = leeway;
    this.verdict = verdict;
  }

  /** Judges the cell by itself, and returns whether its versions can be put in order. */
  boolean judge(List<Op> ops) {
    findVersions(ops);
    Map<String, Version> lastSeen = new HashMap<>();
    for (Op op : ops) {
      Version version = versionOf.get(op);
      if (version != null && version.hasRun() && leeway.isOrdered(op)) {
        String session = op.call().session();
        Version previous = op.isDone() ? lastSeen.put(session, version) : lastSeen.get(session);
        if (previous != null && previous != version) {
          graph.before(previous.node, version.node);
          previous.followers.add(version);
        }
      }
    }
    Timeline timeline = new Timeline(graph);
    versions().forEach(one -> timeline.spans(one.node, one.lastStart, one.firstEnd));
    timeline.draw();
    List<Object> cycle = graph.cycle();
    if (!cycle.isEmpty()) {
      verdict.breach(rule, "Each value was seen before the next, and the last first", cycle);
    }
    return cycle.isEmpty();
  }

  /** Also tells the order of all keys which of its calls are known to precede which. */
  void judge(List<Op> ops, Order order) {
    if (!judge(ops)) {
      return;
    }
    Timeline overwrites = new Timeline(order.graph);
    for (Version version : versions()) {
      version.causeInOrder =
          version.cause instanceof Op write ? order.add(write) : order.add((Reset) version.cause);
      overwrites.starts(version.causeInOrder, version.madeFrom);
    }
    for (Version version : versions()) {
      int end = order.graph.node(null);
      order.graph.before(version.causeInOrder, end);
      for (Op read : version.reads) {
        int node = order.add(read);
        order.graph.before(version.causeInOrder, node);
        order.graph.before(node, end);
      }
      version.followers.forEach(follower -> order.graph.before(end, follower.causeInOrder));
      overwrites.ends(end, version.firstEnd);
    }
    overwrites.draw();
  }

  private List<Version> versions() {
    List<Version> versions = new ArrayList<>(ofEra);
    written.values().stream().filter(Version::hasRun).forEach(versions::add);
    return versions;
  }

  private void findVersions(List<Op> ops) {
    for (int era = 0; era < eras.count(); era++) {
      ofEra.add(new Version(eras.start(era), eras.start(era).from(), eras.start(era).to()));
    }
    for (Op op : ops) {
      if (!op.isRead()) {
        Version version = new Version(op, op.invoked(), op.completed());
        if (written.put(op.call().argument(), version) != null) {
          throw new IllegalArgumentException("a value is written twice: " + op);
        }
        versionOf.put(op, version);
      }
    }
    for (Op op : ops) {
      Version version = op.isRead() ? sourceOf(op) : null;
      if (version != null) {
        version.add(op);
        versionOf.put(op, version);
      }
    }
  }

  // Only a reset can bring a value back.
  private @Nullable Version sourceOf(Op read) {
    long value = read.result().value();
    int first = eras.first(read);
    List<Version> sources = new ArrayList<>();
    boolean restoredEarlier = false;
    for (int era = 0; era <= eras.last(read); era++) {
      if (eras.start(era).value() == value) {
        restoredEarlier |= era <= first;
        if (era >= first) {
          sources.add(ofEra.get(era));
        }
      }
    }
    Version original = written.get(value);
    if (original != null && !restoredEarlier && mayPrecede((Op) original.cause, read)) {
      sources.add(original);
    }
    if (sources.isEmpty()) {
      Object source = Objects.requireNonNullElse(original, eras.start(first));
      verdict.breach(rule, "The key cannot have had that value then", List.of(read, source));
    } else if (sources.size() > 1) {
      verdict.excuse(Excuse.IN_FLIGHT, 1);
    }
    return sources.size() == 1 ? sources.getFirst() : null;
  }

  private boolean mayPrecede(Op write, Op read) {
    boolean sentAfter =
        leeway.isOrdered(read)
            && write.call().session().equals(read.call().session())
            && write.call().sequence() > read.call().sequence();
    return write.invoked() <= read.completed() && !sentAfter;
  }
}
