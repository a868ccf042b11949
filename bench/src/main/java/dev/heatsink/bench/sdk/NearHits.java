package dev.heatsink.bench.sdk;

import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs {@link NearHitBenchmark} for each cache, at one and at two threads. */
final class NearHits {
  private static final Pattern TOO_OLD_FOR_JEDIS = Pattern.compile("redis_version:7\\.[0-3]\\.");
  private static final int WARM_UP_SECONDS = 4;

  private record Hits(Rounds millionsPerSecond, Rounds bytesEach) {}

  private NearHits() {}

  static void measure(Servers servers, int rounds, Results results) {
    boolean jedisCaches;
    try (RedisClient lettuce = servers.lettuce()) {
      RedisCommands<String, String> redis = lettuce.connect().sync();
      redis.mset(HotSet.valuesByKey());
      jedisCaches = !TOO_OLD_FOR_JEDIS.matcher(redis.info("server")).find();
    }
    for (int threads = 1; threads <= 2; threads++) {
      String figure = threads == 1 ? "Near hits, 1 thread" : "Near hits, 2 threads";
      Map<NearCache, Hits> all = new EnumMap<>(NearCache.class);
      for (NearCache cache : NearCache.values()) {
        if (cache != NearCache.JEDIS || jedisCaches) {
          Hits hits = run(cache, threads, servers, rounds);
          all.put(cache, hits);
          String garbage = hits.bytesEach().medianText() + " bytes each";
          results.add(figure + ", million a second", cache.title, hits.millionsPerSecond, garbage);
        }
      }
      judge(figure, all, results);
    }
  }

  private static void judge(String figure, Map<NearCache, Hits> all, Results results) {
    Hits ours = Objects.requireNonNull(all.get(NearCache.HEATSINK));
    for (NearCache peer : List.of(NearCache.REDISSON, NearCache.JEDIS, NearCache.CAFFEINE)) {
      double bound = peer == NearCache.CAFFEINE ? 0.8 : 10;
      String name = figure + " ÷ " + peer.title;
      String target = "at least " + Rounds.text(bound);
      Hits theirs = all.get(peer);
      if (theirs == null) {
        results.notMeasured(name, target, "set REDIS_SERVER to Redis 7.4 or later");
      } else {
        Rounds ratio = ours.millionsPerSecond.over(theirs.millionsPerSecond);
        results.judge(name, ratio, target, times -> times >= bound);
      }
    }
    // The count includes refreshes and other threads. The smallest object has 16 bytes.
    results.judge(figure + ", bytes each", ours.bytesEach, "under 1", bytes -> bytes < 1);
  }

  private static Hits run(NearCache cache, int threads, Servers servers, int rounds) {
    Options options =
        new OptionsBuilder()
            .include(Pattern.quote(NearHitBenchmark.class.getName()))
            .param("cache", cache.name())
            .param("redisPort", Integer.toString(servers.redisPort()))
            .param("nodePort", Integer.toString(servers.nodePort()))
            .threads(threads)
            .forks(1)
            // Page faults on a fresh heap would slow only the clients that allocate.
            .jvmArgs("-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch", "-XX:+UseParallelGC")
            .warmupIterations(WARM_UP_SECONDS)
            .warmupTime(TimeValue.seconds(1))
            .measurementIterations(rounds)
            .measurementTime(TimeValue.milliseconds(600))
            .timeUnit(TimeUnit.MICROSECONDS)
            .addProfiler(GCProfiler.class)
            .shouldFailOnError(true)
            .build();
    var progress = OutputFormatFactory.createFormatInstance(System.err, VerboseMode.NORMAL);
    try {
      Collection<IterationResult> iterations =
          new Runner(options, progress).runSingle().getAggregatedResult().getIterationResults();
      return new Hits(
          new Rounds(iterations.stream().map(it -> it.getPrimaryResult().getScore()).toList()),
          new Rounds(iterations.stream().map(NearHits::bytesEach).toList()));
    } catch (RunnerException e) {
      throw new IllegalStateException(cache.title + " failed: " + e.getMessage(), e);
    }
  }

  private static double bytesEach(IterationResult iteration) {
    var bytes = iteration.getSecondaryResults().get("gc.alloc.rate.norm");
    return Objects.requireNonNull(bytes, "this JVM does not count allocations").getScore();
  }
}
