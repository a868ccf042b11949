package dev.heatsink.faults.client;

import dev.heatsink.faults.history.Call;
import dev.heatsink.faults.history.Call.Verb;
import dev.heatsink.faults.history.Cell;
import dev.heatsink.faults.history.Journal;
import dev.heatsink.faults.history.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Sends seeded batches of calls at a steady pace, on one thread, for one round. */
abstract class Worker {
  private static final long PERIOD_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  final String name;
  final Keys keys;
  final Random random;
  private long lastValue;
  private int sequence;

  /** No other worker of the round may have this {@code number}, which is positive. */
  Worker(String kind, int number, Keys keys, long seed) {
    name = kind + number;
    this.keys = keys;
    random = new Random(seed * 1_000_003 + number);
    lastValue = number * 1_000_000L;
  }

  /** Returns the next calls, or none if they could not be sent now. */
  abstract List<Call> choose();

  /** Sends them all at once, and returns a result for each. */
  abstract List<Result> send(List<Call> calls);

  /** Returns the cells that it must be able to read once the faults are over. */
  List<Cell> cellsToRecover() {
    return keys.cells();
  }

  /** Returns reads of those cells, or none if they could not be sent now. */
  List<Call> readsOf(List<Cell> cells) {
    return cells.stream().map(cell -> read(Call.UNORDERED, cell)).toList();
  }

  /** Fails if calls that it has stopped waiting for are never answered. */
  void awaitOverdue(Duration patience) {}

  void finish() {}

  /** Once it is no longer {@code going}, it fails unless it recovers within its patience. */
  final void run(Path directory, BooleanSupplier going, Duration patience) throws IOException {
    try (Journal journal = new Journal(directory.resolve(name))) {
      for (long due = System.nanoTime(); going.getAsBoolean(); due += PERIOD_NANOS) {
        long began = System.nanoTime();
        make(choose(), journal);
        // After a stall it catches up, at no more than twice its pace.
        Pace.until(Math.max(due + random.nextLong(PERIOD_NANOS), began + PERIOD_NANOS / 2));
      }
      recover(journal, patience);
    } finally {
      finish();
    }
  }

  private void recover(Journal journal, Duration patience) throws IOException {
    long deadline = System.nanoTime() + patience.toNanos();
    List<Cell> unread = new ArrayList<>(cellsToRecover());
    while (!unread.isEmpty()) {
      boolean last = System.nanoTime() > deadline;
      List<Call> reads = readsOf(unread);
      List<Result> results = make(reads, journal);
      for (int i = 0; i < reads.size(); i++) {
        if (results.get(i).outcome() == Result.Outcome.DONE) {
          unread.remove(reads.get(i).cell());
        }
      }
      if (last && !unread.isEmpty()) {
        throw new IllegalStateException(name + " cannot read " + unread + " after the faults");
      }
      Pace.until(System.nanoTime() + PERIOD_NANOS);
    }
    awaitOverdue(patience);
  }

  private List<Result> make(List<Call> calls, Journal journal) throws IOException {
    if (calls.isEmpty()) {
      return List.of();
    }
    journal.begin(calls);
    List<Result> results = send(calls);
    journal.end(results);
    return results;
  }

  final Call read(String session, Cell cell) {
    return new Call(session, ++sequence, Verb.READ, cell, 0);
  }

  final Call write(String session, Cell cell) {
    return switch (cell.kind()) {
      case REGISTER, STALE -> new Call(session, ++sequence, Verb.WRITE, cell, ++lastValue);
      case COUNTER -> new Call(session, ++sequence, Verb.INCREMENT, cell, 1 + random.nextInt(3));
      case SUM, HASH, BOARD -> new Call(session, ++sequence, Verb.ADD, cell, 1);
    };
  }

  /** Returns an add to a total that is answered with the new total. */
  final Call increment(String session, Cell cell) {
    return new Call(session, ++sequence, Verb.INCREMENT, cell, 1);
  }

  final <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  final boolean oneIn(int times) {
    return random.nextInt(times) == 0;
  }

  final Cell anyTotal(int turnsAgo) {
    return keys.total(random.nextInt(3), turnsAgo);
  }
}
