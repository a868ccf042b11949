package dev.heatsink.faults.client;

import dev.heatsink.faults.client.Keys.Group;
import dev.heatsink.faults.history.Call;
import dev.heatsink.faults.history.Cell;
import dev.heatsink.faults.history.Result;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Pipelines reads and writes of many keys to one node, and now and then changes to another. */
final class PlainWorker extends Worker {
  private static final int MOST_CALLS = 160;

  private final List<Integer> ports;
  private final List<Pipeline> overdue = new ArrayList<>();
  private @Nullable Pipeline pipeline;
  private int connections;

  PlainWorker(int number, Keys keys, long seed, List<Integer> ports) {
    super("plain", number, keys, seed);
    this.ports = ports;
  }

  @Override
  List<Call> choose() {
    if (oneIn(80)) {
      leave();
    }
    String session = session();
    if (session == null) {
      return List.of();
    }
    Group group = any(keys.groups());
    boolean writing = oneIn(2);
    List<Call> calls = new ArrayList<>();
    for (int size = 1 + random.nextInt(MOST_CALLS); calls.size() < size; ) {
      group = oneIn(8) ? any(keys.groups()) : group;
      if (writing && oneIn(4)) {
        Cell cell = any(group.busy());
        do {
          calls.add(write(session, cell));
        } while (oneIn(2));
        calls.add(read(session, any(group.busy())));
      } else if (writing && oneIn(150)) {
        group.quiet().forEach(cell -> calls.add(write(session, cell)));
      } else if (oneIn(400)) {
        calls.add(oneIn(3) ? increment(session, anyTotal(0)) : read(session, anyTotal(0)));
      } else if (oneIn(16)) {
        calls.addAll(mget(session, group));
      } else {
        calls.add(read(session, oneIn(8) ? group.expiring() : any(group.quiet())));
      }
    }
    return List.copyOf(calls);
  }

  @Override
  List<Result> send(List<Call> calls) {
    return Objects.requireNonNull(pipeline).send(calls);
  }

  @Override
  List<Call> readsOf(List<Cell> cells) {
    String session = session();
    return session == null ? List.of() : cells.stream().map(cell -> read(session, cell)).toList();
  }

  @Override
  void awaitOverdue(Duration patience) {
    overdue.forEach(left -> left.awaitAnswers(patience));
  }

  @Override
  void finish() {
    leave();
    overdue.forEach(Pipeline::close);
  }

  /** Returns the name of its connection, which is a new one if need be, or null if it has none. */
  private @Nullable String session() {
    if (pipeline != null && !pipeline.isTroubled()) {
      return pipeline.session();
    }
    leave();
    try {
      pipeline = Pipeline.toNode(any(ports), name + "." + ++connections);
    } catch (UncheckedIOException down) {
      return null;
    }
    if (oneIn(2)) {
      pipeline.preferResp3();
    }
    return pipeline.isTroubled() ? null : pipeline.session();
  }

  // A connection that has gone quiet stays open, or a node that hangs would pass for a slow one.
  private void leave() {
    if (pipeline != null && pipeline.isOverdue()) {
      overdue.add(pipeline);
    } else if (pipeline != null) {
      pipeline.close();
    }
    pipeline = null;
  }

  private List<Call> mget(String session, Group group) {
    Call last = read(session, any(any(keys.groups()).busy()));
    List<Call> parts = new ArrayList<>();
    for (Cell cell : group.quiet().subList(0, 3)) {
      parts.add(new Call(session, last.sequence(), last.verb(), cell, 0));
    }
    if (oneIn(3)) {
      parts.add(last);
    }
    return parts;
  }
}
