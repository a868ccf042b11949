package dev.heatsink.core.link;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What {@link CompletableFuture} has no single call for. None of it is for the request path. */
public final class Futures {
  private Futures() {}

  /** Starts work on a loop, from any thread. If starting it throws, the future fails. */
  public static <T> CompletableFuture<T> on(Executor loop, Supplier<CompletableFuture<T>> work) {
    return CompletableFuture.completedFuture(work).thenComposeAsync(Supplier::get, loop);
  }

  /** Completes once all have, and fails if any has failed. */
  public static CompletableFuture<Void> allOf(Stream<? extends CompletableFuture<?>> futures) {
    return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new));
  }

  /** Gives the results in order once all are there. */
  public static <T> CompletableFuture<List<T>> all(Stream<CompletableFuture<T>> steps) {
    List<CompletableFuture<T>> started = steps.toList();
    return allOf(started.stream())
        .thenApply(_ -> started.stream().map(CompletableFuture::join).toList());
  }
}
