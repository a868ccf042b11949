package dev.heatsink.bench.sdk;

import dev.heatsink.client.Cache;
import dev.heatsink.client.Codec;
import dev.heatsink.client.Counter;
import dev.heatsink.client.Heatsink;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** Asynchronous calls through a node, taking turns with Lettuce's calls straight to Redis. */
final class Pipelined {
  private static final int IN_FLIGHT = 1024;
  private static final int WARM_UP_TURNS = 4;
  private static final Duration WARM_UP_TURN = Duration.ofMillis(1500);
  private static final Duration TURN = Duration.ofSeconds(1);

  private Pipelined() {}

  static void adds(Servers servers, int rounds, Results results) {
    try (Heatsink heatsink = servers.heatsink();
        RedisClient lettuce = servers.lettuce()) {
      StatefulRedisConnection<String, String> redis = lettuce.connect();
      RedisAsyncCommands<String, String> async = redis.async();
      Counter counter = heatsink.counter("views:sdk");
      Window ours = new Window(IN_FLIGHT, () -> counter.addAsync(1));
      Window theirs = new Window(IN_FLIGHT, () -> async.incr("views:lettuce"));
      Runnable check =
          () -> {
            ours.checkTotal("the SDK's counter", counter.get());
            theirs.checkTotal("Lettuce's", Long.parseLong(redis.sync().get("views:lettuce")));
          };
      Rounds ratio = takeTurns("Adds", ours, theirs, check, rounds, results);
      results.judge("`addAsync` ÷ Lettuce INCR", ratio, "at least 10", times -> times >= 10);
    }
  }

  static void gets(Servers servers, int rounds, Results results) {
    try (Heatsink heatsink = servers.heatsink();
        RedisClient lettuce = servers.lettuce()) {
      StatefulRedisConnection<String, String> redis = lettuce.connect();
      RedisAsyncCommands<String, String> async = redis.async();
      redis.sync().mset(HotSet.valuesByKey());
      Cache<String> cache = heatsink.cache(HotSet.PREFIX, Codec.string()).build();
      Window ours = checkedReads(entry -> cache.getAsync(entry.id()));
      Window theirs = checkedReads(entry -> async.get(entry.key()));
      Rounds ratio = takeTurns("Exact gets", ours, theirs, () -> {}, rounds, results);
      results.judge("Exact `getAsync` ÷ Lettuce GET", ratio, "at least 2", times -> times >= 2);
    }
  }

  private static Window checkedReads(Function<HotSet.Entry, CompletionStage<String>> read) {
    HotSet keys = new HotSet(1);
    return new Window(
        IN_FLIGHT,
        () -> {
          HotSet.Entry entry = keys.next();
          return read.apply(entry).thenAccept(entry::check);
        });
  }

  private static Rounds takeTurns(
      String work, Window ours, Window theirs, Runnable check, int rounds, Results results) {
    for (int turn = 0; turn < WARM_UP_TURNS; turn++) {
      ours.run(WARM_UP_TURN);
      theirs.run(WARM_UP_TURN);
    }
    List<Double> ourRates = new ArrayList<>();
    List<Double> theirRates = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      ourRates.add(ours.run(TURN));
      theirRates.add(theirs.run(TURN));
      check.run();
    }
    String figure = work + ", million a second";
    results.add(figure, "Heatsink", new Rounds(ourRates), "");
    results.add(figure, "Lettuce", new Rounds(theirRates), "");
    return new Rounds(ourRates).over(new Rounds(theirRates));
  }
}
