package dev.heatsink.spring;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** A cache's counts, under the names and tags that Boot gives those of a Redis cache. */
final class CacheMeters {
  private final LongAdder hits = new LongAdder();
  private final LongAdder misses = new LongAdder();
  private final LongAdder puts = new LongAdder();
  private final LongAdder removals = new LongAdder();

  CacheMeters(String cache, @Nullable MeterRegistry registry) {
    if (registry != null) {
      Tags tags = Tags.of("cache", cache, "name", cache, "cache.manager", "cacheManager");
      register(registry, "cache.gets", tags.and("result", "hit"), hits);
      register(registry, "cache.gets", tags.and("result", "miss"), misses);
      register(registry, "cache.puts", tags, puts);
      register(registry, "cache.removals", tags, removals);
    }
  }

  void countGet(boolean hit) {
    (hit ? hits : misses).increment();
  }

  void countPut() {
    puts.increment();
  }

  void countRemoval() {
    removals.increment();
  }

  private static void register(MeterRegistry registry, String name, Tags tags, LongAdder count) {
    FunctionCounter.builder(name, count, LongAdder::doubleValue).tags(tags).register(registry);
  }
}
