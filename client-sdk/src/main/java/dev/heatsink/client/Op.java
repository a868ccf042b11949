package dev.heatsink.client;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One call, described once for its blocking and its asynchronous form.
 *
 * @param weight what it counts towards the pending calls; with none, it is never turned away
 * @param start runs on the loop, and its future completes there
 * @param finish runs off the loop, so it may call the user's code
 */
record Op<R, T extends @Nullable Object>(
    int weight, Supplier<CompletableFuture<R>> start, Function<R, T> finish) {
  private static final int BYTES_PER_WEIGHT = 4096;

  static <R, T extends @Nullable Object> Op<R, T> of(
      Supplier<CompletableFuture<R>> start, Function<R, T> finish) {
    return new Op<>(1, start, finish);
  }

  static <R> Op<R, Void> of(Supplier<CompletableFuture<R>> start) {
    return of(start, _ -> null);
  }

  Op<R, T> sending(long bytes) {
    return new Op<>(1 + (int) (bytes / BYTES_PER_WEIGHT), start, finish);
  }

  /** Returns this as the end of work that was admitted earlier. */
  Op<R, T> weightless() {
    return new Op<>(0, start, finish);
  }
}
