package dev.heatsink.move;

import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.Predicate;

/**
 * Goes through a move's keys in an origin, a page at a time, and no faster than it may.
 *
 * @param prefix what all its keys begin with
 * @param keys tells them from others with that prefix
 * @param check throws if the sweep must not go on
 */
record Sweep(
    String prefix,
    Predicate<String> keys,
    IntSupplier keysPerSecond,
    Progress progress,
    Runnable check) {
  /** Looking at a page without any of the keys costs the origin about as much as copying these. */
  private static final int LEAST_KEYS_PER_PAGE = 100;

  void over(Site site, String step, Consumer<List<String>> action) {
    progress.begin(step);
    double pages = (double) site.pages();
    long[] seen = {0};
    site.scan(
        prefix,
        page -> {
          check.run();
          long began = System.nanoTime();
          List<String> own = page.stream().filter(keys).toList();
          action.accept(own);
          progress.done = Math.min(1, ++seen[0] / pages);
          long share =
              TimeUnit.SECONDS.toNanos(Math.max(LEAST_KEYS_PER_PAGE, own.size()))
                  / keysPerSecond.getAsInt();
          Waiting.forNanos(began + share - System.nanoTime());
        });
  }
}
