package dev.heatsink.bench.sdk;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.heatsink.client.Cache;
import dev.heatsink.client.Codec;
import dev.heatsink.client.Heatsink;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts the loader's calls when 1,000 threads, in four clients, miss one key together. */
final class Stampede {
  private static final int INSTANCES = 4;
  private static final int CALLERS = 1000;
  private static final Duration LOAD = Duration.ofMillis(200);
  private static final String FIGURE = "Loader calls for 1,000 callers";

  /** One instance of a service. */
  private interface Instance {
    @Nullable String get(String key, UnaryOperator<String> loader);
  }

  private final ExecutorService threads = Executors.newFixedThreadPool(CALLERS);
  private final int rounds;
  private int keysUsed;

  private Stampede(int rounds) {
    this.rounds = rounds;
  }

  static void measure(Servers servers, int rounds, Results results) {
    Stampede stampede = new Stampede(rounds);
    List<Heatsink> clients = Stream.generate(servers::heatsink).limit(INSTANCES).toList();
    try (RedisClient lettuce = servers.lettuce()) {
      Rounds ours = stampede.loads(clients.stream().map(Stampede::leased).toList());
      results.add(FIGURE, "Heatsink", ours, "");
      results.add(FIGURE, "Lettuce GET, then SET", stampede.loads(() -> aside(lettuce)), "");
      results.add(
          FIGURE, "The same behind Caffeine", stampede.loads(() -> local(aside(lettuce))), "");
      results.judge(FIGURE, ours, "1", calls -> calls == 1);
    } finally {
      stampede.threads.shutdownNow();
      clients.forEach(Heatsink::close);
    }
  }

  private static Instance leased(Heatsink heatsink) {
    Cache<String> cache = heatsink.cache("", Codec.string()).build();
    return (key, loader) -> cache.get(key, loader);
  }

  private static Instance aside(RedisClient lettuce) {
    RedisCommands<String, String> redis = lettuce.connect().sync();
    return (key, loader) -> {
      String value = redis.get(key);
      if (value == null) {
        value = loader.apply(key);
        redis.set(key, value);
      }
      return value;
    };
  }

  private static Instance local(Instance remote) {
    var cache = Caffeine.newBuilder().<String, String>build();
    return (key, loader) -> cache.get(key, _ -> remote.get(key, loader));
  }

  private Rounds loads(Supplier<Instance> instance) {
    return loads(Stream.generate(instance).limit(INSTANCES).toList());
  }

  private Rounds loads(List<Instance> instances) {
    List<Double> calls = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      calls.add((double) missTogether(instances, "missing:" + keysUsed++));
    }
    return new Rounds(calls);
  }

  private int missTogether(List<Instance> instances, String key) {
    HotSet.Entry expected = new HotSet.Entry(key, key, "the value of " + key);
    AtomicInteger calls = new AtomicInteger();
    UnaryOperator<String> loader =
        _ -> {
          calls.incrementAndGet();
          return new CompletableFuture<String>()
              .completeOnTimeout(expected.value(), LOAD.toMillis(), TimeUnit.MILLISECONDS)
              .join();
        };
    Phaser start = new Phaser(CALLERS);
    IntStream.range(0, CALLERS)
        .mapToObj(caller ->
            CompletableFuture.runAsync(
                () -> {
                  start.arriveAndAwaitAdvance();
                  expected.check(instances.get(caller % INSTANCES).get(key, loader));
                },
                threads))
        .toList()
        .forEach(CompletableFuture::join);
    return calls.get();
  }
}
