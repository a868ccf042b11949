package dev.heatsink.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RawClient;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Counters under one prefix, and writers that keep book of what they were told. */
final class Tenant {
  private static final int DEPTH = 16;
  private static final int HOT_KEYS = 4;
  private static final int PAGE = 1000;

  final String prefix;
  private final int keys;
  private final AtomicIntegerArray acknowledged;
  private final AtomicIntegerArray unknown;
  private final List<CompletableFuture<Void>> writers = new ArrayList<>();
  private volatile boolean stopped;

  Tenant(String prefix, int keys) {
    this.prefix = prefix;
    this.keys = keys;
    acknowledged = new AtomicIntegerArray(keys);
    unknown = new AtomicIntegerArray(keys);
  }

  /** One connection's record. */
  static final class Writer {
    final AtomicLong writes = new AtomicLong();
    final AtomicLong failures = new AtomicLong();
    final AtomicLong longestWaitMillis = new AtomicLong();
  }

  void fill(int port) {
    try (RawClient client = RawClient.connect(port)) {
      for (int first = 0; first < keys; first += PAGE) {
        assertThat(
                client.pipeline(
                    page(first).mapToObj(key -> List.of("SET", prefix + key, "0")).toList()))
            .containsOnly("+OK\r\n");
      }
    }
  }

  /** Increments counters through a node, a quarter of them hot ones, until told to stop. */
  Writer writeThrough(int port) {
    Writer writer = new Writer();
    SplittableRandom random = new SplittableRandom(writers.size());
    Runnable task =
        () -> {
          while (!stopped) {
            try (RawClient client = RawClient.connect(port)) {
              while (!stopped) {
                write(client, random, writer);
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(4)); // paces the load
              }
            } catch (UncheckedIOException cutOff) {
              writer.failures.incrementAndGet();
              LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
            }
          }
        };
    writers.add(CompletableFuture.runAsync(task, runnable -> new Thread(runnable).start()));
    return writer;
  }

  void stop() {
    stopped = true;
    writers.forEach(CompletableFuture::join);
  }

  /** Checks that no acknowledged write is lost, and that none has run twice. */
  void check(int port) {
    try (RawClient client = RawClient.connect(port)) {
      for (int first = 0; first < keys; first += PAGE) {
        List<String> values =
            client.pipeline(page(first).mapToObj(key -> List.of("GET", prefix + key)).toList());
        for (int i = 0; i < values.size(); i++) {
          int key = first + i;
          assertThat(values.get(i)).as(prefix + key).doesNotStartWith("-").isNotEqualTo("$-1\r\n");
          assertThat(Integer.parseInt(values.get(i).lines().toList().get(1)))
              .as(prefix + key)
              .isBetween(acknowledged.get(key), acknowledged.get(key) + unknown.get(key));
        }
      }
    }
  }

  private void write(RawClient client, SplittableRandom random, Writer writer) {
    int[] chosen =
        IntStream.range(0, DEPTH).map(i -> random.nextInt(i % 4 == 0 ? HOT_KEYS : keys)).toArray();
    int[] floors = IntStream.of(chosen).map(acknowledged::get).toArray();
    IntStream.of(chosen).forEach(unknown::incrementAndGet);
    long began = System.nanoTime();
    List<String> replies =
        client.pipeline(
            IntStream.of(chosen).mapToObj(key -> List.of("INCR", prefix + key)).toList());
    writer.longestWaitMillis.accumulateAndGet(
        TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began), Math::max);
    for (int i = 0; i < DEPTH; i++) {
      String reply = replies.get(i);
      if (reply.startsWith(":")) {
        assertThat(Integer.parseInt(reply.substring(1).strip()))
            .as(prefix + chosen[i])
            .isGreaterThan(floors[i]);
        acknowledged.incrementAndGet(chosen[i]);
        writer.writes.incrementAndGet();
      } else {
        writer.failures.incrementAndGet();
      }
      if (!reply.contains("may or may not")) {
        unknown.decrementAndGet(chosen[i]);
      }
    }
  }

  private IntStream page(int first) {
    return IntStream.range(first, Math.min(keys, first + PAGE));
  }
}
