package dev.heatsink.client;

import java.util.concurrent.CompletableFuture;

/** A 64-bit total that many instances add to. Thread-safe. One that does not exist is zero. */
public interface Counter {
  /**
   * Adds, and returns once the origin has it. Adds that wait together in this process go as one
   * command, and share its outcome. While the key is hot, the tier may salt them.
   */
  void add(long delta);

  /** As {@link #add}. */
  CompletableFuture<Void> addAsync(long delta);

  /** Adds, and returns the total that this add made. It is combined, but never salted. */
  long addAndGet(long delta);

  /** As {@link #addAndGet}. */
  CompletableFuture<Long> addAndGetAsync(long delta);

  /** Returns the total, with every add that was acknowledged before the call. */
  long get();

  /** As {@link #get}. */
  CompletableFuture<Long> getAsync();

  /** Removes the counter. */
  void delete();

  /** As {@link #delete}. */
  CompletableFuture<Void> deleteAsync();
}
