package dev.heatsink.client;

import java.util.LinkedHashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;

/**
 * Reads one cache's half-spent hot keys again. Those that fall due together go as one read per
 * node, and so fall due together the next time. If a read fails, its snapshots just run out.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class Refreshes {
  private static final long GATHERING_MILLIS = 2;

  private final Engine engine;
  private final Store store;
  private final UnaryOperator<String> toWire;
  private final Queue<String> due = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean scheduled = new AtomicBoolean();

  Refreshes(Engine engine, Store store, UnaryOperator<String> toWire) {
    this.engine = engine;
    this.store = store;
    this.toWire = toWire;
  }

  /** Any thread may call this. */
  void add(String key) {
    due.add(key);
    if (scheduled.compareAndSet(false, true)) {
      engine.async(Op.<Boolean>of(this::schedule).weightless());
    }
  }

  private CompletableFuture<Boolean> schedule() {
    engine.after(GATHERING_MILLIS, this::send);
    return CompletableFuture.completedFuture(true);
  }

  private void send() {
    scheduled.set(false);
    Set<String> wireKeys = new LinkedHashSet<>();
    for (String key = due.poll(); key != null; key = due.poll()) {
      wireKeys.add(toWire.apply(key));
    }
    store.readAll(wireKeys.stream().map(Store.Lookup::new).toList());
  }
}
