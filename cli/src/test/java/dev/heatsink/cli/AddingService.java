package dev.heatsink.cli;

import dev.heatsink.client.Counter;
import dev.heatsink.client.Heatsink;
import dev.heatsink.client.UnknownOutcomeException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * Adds to counters until its input ends. For each byte of input, and at the end, it prints a line
 * with each counter's acknowledged and unknown adds.
 */
final class AddingService {
  private static final int CALLERS = 8;
  private static final Executor NEXT = ForkJoinPool.commonPool();
  private static volatile boolean stopping;

  private AddingService() {}

  /** Takes the tier's URI and the keys. */
  public static void main(String[] arguments) throws IOException {
    try (Heatsink heatsink = Heatsink.connect(arguments[0])) {
      List<Tally> tallies =
          Stream.of(arguments).skip(1).map(key -> new Tally(heatsink.counter(key))).toList();
      List<CompletableFuture<Void>> callers =
          tallies.stream().flatMap(tally -> Stream.generate(tally::start).limit(CALLERS)).toList();
      while (System.in.read() >= 0) {
        print(tallies);
      }
      stopping = true;
      callers.forEach(CompletableFuture::join);
      print(tallies);
    }
  }

  private static void print(List<Tally> tallies) {
    System.out.println(
        String.join(" ", tallies.stream().map(t -> t.acknowledged + " " + t.unknown).toList()));
  }

  private record Tally(Counter counter, AtomicLong acknowledged, AtomicLong unknown) {
    Tally(Counter counter) {
      this(counter, new AtomicLong(), new AtomicLong());
    }

    CompletableFuture<Void> start() {
      CompletableFuture<Void> stopped = new CompletableFuture<>();
      add(stopped);
      return stopped;
    }

    private void add(CompletableFuture<Void> stopped) {
      if (stopping) {
        stopped.complete(null);
        return;
      }
      counter
          .addAsync(1)
          .whenCompleteAsync(
              (_, failure) -> {
                Throwable cause =
                    failure instanceof CompletionException ? failure.getCause() : failure;
                if (cause == null) {
                  acknowledged.incrementAndGet();
                } else if (cause instanceof UnknownOutcomeException) {
                  unknown.incrementAndGet();
                }
                add(stopped);
              },
              NEXT);
    }
  }
}
