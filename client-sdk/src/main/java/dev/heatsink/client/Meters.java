package dev.heatsink.client;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A client's meters. Without a registry they do nothing. Any thread may count. */
final class Meters {
  private static final String PREFIX = "heatsink.client.";

  final Runnable retry;
  final Runnable saltedAdd;

  // These take the time at which the request was made.
  final LongConsumer answered;
  final LongConsumer failed;
  final LongConsumer unknown;

  private final @Nullable MeterRegistry registry;
  private final List<Meter> gauges = new ArrayList<>();

  Meters(@Nullable MeterRegistry registry) {
    this.registry = registry;
    retry = counter("retries");
    saltedAdd = counter("salted");
    answered = timer("answered");
    failed = timer("failed");
    unknown = timer("unknown");
  }

  Runnable counter(String name, String... tags) {
    if (registry == null) {
      return () -> {};
    }
    Counter counter = registry.counter(PREFIX + name, tags);
    return counter::increment;
  }

  void gauge(String name, Supplier<Number> value) {
    if (registry != null) {
      gauges.add(Gauge.builder(PREFIX + name, value).register(registry));
    }
  }

  /** Removes the gauges, which would keep the client alive and hide those of its successor. */
  void close() {
    if (registry != null) {
      gauges.forEach(registry::remove);
    }
  }

  private LongConsumer timer(String outcome) {
    if (registry == null) {
      return _ -> {};
    }
    Timer timer = registry.timer(PREFIX + "requests", "outcome", outcome);
    return began -> timer.record(System.nanoTime() - began, TimeUnit.NANOSECONDS);
  }
}
