package dev.heatsink.client;

import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Named 64-bit totals in one Redis hash. Thread-safe. One that does not exist is zero. */
public interface Counters {
  /** Adds to one field, as {@link Counter#add} does. */
  void add(String field, long delta);

  /** As {@link #add}. */
  CompletableFuture<Void> addAsync(String field, long delta);

  /** Returns a field's total, with every add that was acknowledged before the call. */
  long get(String field);

  /** As {@link #get}. */
  CompletableFuture<Long> getAsync(String field);

  /** Returns all fields' totals. */
  Map<String, Long> getAll();

  /** As {@link #getAll}. */
  CompletableFuture<Map<String, Long>> getAllAsync();

  /** Removes all fields. */
  void delete();

  /** As {@link #delete}. */
  CompletableFuture<Void> deleteAsync();
}
