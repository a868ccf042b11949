package dev.heatsink.bench.sdk;

import static dev.heatsink.bench.sdk.Scene.PREFIX;
import static dev.heatsink.bench.sdk.Verb.NOTHING;
import static dev.heatsink.bench.sdk.Verb.doing;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.toMap;

import dev.heatsink.bench.sdk.Verb.Client;
import dev.heatsink.bench.sdk.Verb.Draft;
import dev.heatsink.client.Cache;
import dev.heatsink.client.Codec;
import dev.heatsink.client.Counter;
import dev.heatsink.client.Counters;
import dev.heatsink.client.Heatsink;
import dev.heatsink.client.Leaderboard;
import dev.heatsink.client.Leaderboard.Entry;
import dev.heatsink.client.RateLimiter;
import io.lettuce.core.KeyValue;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.SetArgs;
import io.lettuce.core.api.async.RedisAsyncCommands;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Every verb of the SDK, and what an application would write with Lettuce for the same result. */
final class Verbs {
  static final Duration TTL = Duration.ofMinutes(10);

  private static final String SET = "r('SET', k, v)";
  private static final String STORED = "r('GET', k) == v and r('PTTL', k) > 0";
  private static final String GONE = "r('EXISTS', k) == 0";
  private static final String STORE_IF_LOCKED =
      "if redis.call('GET', KEYS[2]) ~= ARGV[1] then return 0 end"
          + " redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3]) return redis.call('DEL', KEYS[2])";

  private final Heatsink heatsink;
  private final RedisAsyncCommands<String, String> redis;
  private final Cache<String> cache;
  private final List<Verb> verbs = new ArrayList<>();

  Verbs(Heatsink heatsink, RedisAsyncCommands<String, String> redis) {
    this.heatsink = heatsink;
    this.redis = redis;
    cache = heatsink.cache(PREFIX, Codec.string()).ttl(TTL).build();
    List.of(100, 1000).forEach(this::getAndPut);
    List.of(10, 100).forEach(this::getAll);
    loading();
    otherCacheVerbs();
    List.of(1000, 10_000).forEach(this::clear);
    counter();
    counters();
    leaderboard();
    List.of(10, 100).forEach(this::collections);
    rateLimiter();
    verb("`health`", Scene.reading(""), _ -> true)
        .as(_ -> heatsink.health().isUp())
        .beside("PING", _ -> redis.ping().thenApply("PONG"::equals));
  }

  List<Verb> all() {
    return verbs;
  }

  private void getAndPut(int bytes) {
    Scene full = Scene.reading(SET).withValuesOf(bytes);
    verb("`Cache.get`, " + bytes + " bytes", full, full::value)
        .as(cache::get, cache::getAsync)
        .beside("GET", id -> redis.get(PREFIX + id));
    Scene empty = Scene.writing("", STORED).withValuesOf(bytes);
    verb("`Cache.put`, " + bytes + " bytes", empty, NOTHING)
        .as(doing(id -> cache.put(id, empty.value(id))), id -> cache.putAsync(id, empty.value(id)))
        .beside("SET", id -> done(redis.set(PREFIX + id, empty.value(id), expiring())));
  }

  private void getAll(int count) {
    Scene full = Scene.reading(SET);
    List<String> ids = IntStream.range(0, count).mapToObj(Integer::toString).toList();
    Map<String, String> values = ids.stream().collect(toMap(id -> id, full::value));
    verb("`Cache.getAll`, " + count + " keys", full, _ -> values)
        .dearerBy(count / 5)
        .as(_ -> cache.getAll(ids), _ -> cache.getAllAsync(ids))
        .beside(
            "MGET",
            _ ->
                redis
                    .mget(ids.stream().map(id -> PREFIX + id).toArray(String[]::new))
                    .thenApply(found -> byId(ids, found)));
  }

  private void loading() {
    Scene empty = Scene.writing("", STORED);
    Draft load =
        verb("`Cache.get`, loading", empty, empty::value)
            .dearerBy(4)
            .as(
                id -> cache.get(id, empty::value),
                id -> cache.getAsync(id, key -> completedFuture(empty.value(key))));
    String digest = redis.scriptLoad(STORE_IF_LOCKED).toCompletableFuture().join();
    load.beside(
        "GET, SET NX of a lock, EVALSHA",
        id -> redis.get(PREFIX + id).thenCompose(_ -> loadOnce(id, empty.value(id), digest)));
    load.beside(
        "GET, SET",
        Client.awaiting(id ->
            redis
                .get(PREFIX + id)
                .thenCompose(_ -> redis.set(PREFIX + id, empty.value(id), expiring()))
                .thenApply(_ -> empty.value(id))),
        false);
  }

  private CompletionStage<String> loadOnce(String id, String value, String digest) {
    String[] keys = {PREFIX + id, "lock:" + id};
    String token = UUID.randomUUID().toString();
    String ttl = Long.toString(TTL.toMillis());
    return redis
        .set(keys[1], token, expiring().nx())
        .thenCompose(_ -> redis.evalsha(digest, ScriptOutputType.INTEGER, keys, token, value, ttl))
        .thenApply(_ -> value);
  }

  private void otherCacheVerbs() {
    verb("`Cache.get`, absent", Scene.reading(""), NOTHING)
        .as(cache::get, cache::getAsync)
        .beside("GET", id -> redis.get(PREFIX + id));
    Scene empty = Scene.writing("", STORED);
    verb("`Cache.putIfAbsent`", empty, NOTHING)
        .as(
            id -> cache.putIfAbsent(id, empty.value(id)),
            id -> cache.putIfAbsentAsync(id, empty.value(id)))
        .beside("SET NX GET", id -> redis.setGet(PREFIX + id, empty.value(id), expiring().nx()));
    deleting("`Cache.invalidate`", SET, cache::invalidate, cache::invalidateAsync);
  }

  private void clear(int keys) {
    verb("`Cache.clear`, " + keys + " keys", Scene.writing(SET, GONE).withKeys(keys), NOTHING)
        .dearerBy(Verb.USUAL_CALLS)
        .as(doing(_ -> cache.clear()))
        .beside("SCAN, UNLINK", _ -> unlinkFrom(ScanCursor.INITIAL));
  }

  private CompletionStage<Void> unlinkFrom(ScanCursor cursor) {
    return redis
        .scan(cursor, ScanArgs.Builder.matches(PREFIX + "*").limit(1000))
        .thenCompose(page ->
            (page.getKeys().isEmpty()
                    ? completedFuture(0L)
                    : redis.unlink(page.getKeys().toArray(String[]::new)))
                .thenCompose(_ -> page.isFinished() ? completedFuture(null) : unlinkFrom(page)));
  }

  private void counter() {
    Function<String, Counter> counter = id -> heatsink.counter(PREFIX + id);
    String count = "r('SET', k, id)";
    Scene adding = Scene.writing(count, "tonumber(r('GET', k)) == id + 1");
    verb("`Counter.add`", adding, NOTHING)
        .as(doing(id -> counter.apply(id).add(1)), id -> counter.apply(id).addAsync(1))
        .beside("INCRBY", id -> done(redis.incrby(PREFIX + id, 1)));
    verb("`Counter.addAndGet`", adding, id -> Long.parseLong(id) + 1)
        .as(id -> counter.apply(id).addAndGet(1), id -> counter.apply(id).addAndGetAsync(1))
        .beside("INCRBY", id -> redis.incrby(PREFIX + id, 1));
    verb("`Counter.get`", Scene.reading(count), Long::valueOf)
        .as(id -> counter.apply(id).get(), id -> counter.apply(id).getAsync())
        .beside("GET", id -> redis.get(PREFIX + id).thenApply(Long::valueOf));
    deleting(
        "`Counter.delete`",
        count,
        id -> counter.apply(id).delete(),
        id -> counter.apply(id).deleteAsync());
  }

  private void counters() {
    String count = "r('HSET', k, 'f', id)";
    verb("`Counters.add`", Scene.writing(count, "tonumber(r('HGET', k, 'f')) == id + 1"), NOTHING)
        .as(doing(id -> hash(id).add("f", 1)), id -> hash(id).addAsync("f", 1))
        .beside("HINCRBY", id -> done(redis.hincrby(PREFIX + id, "f", 1)));
    verb("`Counters.get`", Scene.reading(count), Long::valueOf)
        .as(id -> hash(id).get("f"), id -> hash(id).getAsync("f"))
        .beside("HGET", id -> redis.hget(PREFIX + id, "f").thenApply(Long::valueOf));
    deleting("`Counters.delete`", count, id -> hash(id).delete(), id -> hash(id).deleteAsync());
  }

  private void leaderboard() {
    String score = "r('ZADD', k, id, 'm')";
    Scene adding = Scene.writing(score, "tonumber(r('ZSCORE', k, 'm')) == id + 1");
    verb("`Leaderboard.add`", adding, NOTHING)
        .as(doing(id -> board(id).add("m", 1)), id -> board(id).addAsync("m", 1))
        .beside("ZINCRBY", id -> done(redis.zincrby(PREFIX + id, 1, "m")));
    verb("`Leaderboard.score`", Scene.reading(score), id -> OptionalLong.of(Long.parseLong(id)))
        .as(id -> board(id).score("m"), id -> board(id).scoreAsync("m"))
        .beside(
            "ZSCORE",
            id -> redis.zscore(PREFIX + id, "m").thenApply(n -> OptionalLong.of(n.longValue())));
    Scene ranked = Scene.reading("for i = 0, id do r('ZADD', k, i, i) end");
    verb("`Leaderboard.rank`", ranked, id -> OptionalLong.of(Long.parseLong(id)))
        .as(id -> board(id).rank("0"), id -> board(id).rankAsync("0"))
        .beside("ZREVRANK", id -> redis.zrevrank(PREFIX + id, "0").thenApply(OptionalLong::of));
    deleting(
        "`Leaderboard.delete`", score, id -> board(id).delete(), id -> board(id).deleteAsync());
  }

  @SuppressWarnings("deprecation") // ZREVRANGE is what the SDK sends
  private void collections(int size) {
    Function<String, List<Entry>> entries =
        id ->
            IntStream.range(0, size)
                .mapToObj(i -> new Entry("m" + i, Long.parseLong(id) - i))
                .toList();
    String each = "for i = 0, " + (size - 1) + " do r(%s) end";
    verb(
            "`Counters.getAll`, " + size + " fields",
            Scene.reading(each.formatted("'HSET', k, 'm' .. i, id - i")),
            entries.andThen(all -> all.stream().collect(toMap(Entry::member, Entry::score))))
        .dearerBy(size / 10)
        .as(id -> hash(id).getAll(), id -> hash(id).getAllAsync())
        .beside("HGETALL", id -> redis.hgetall(PREFIX + id).thenApply(Verbs::totals));
    verb(
            "`Leaderboard.top`, " + size,
            Scene.reading(each.formatted("'ZADD', k, id - i, 'm' .. i")),
            entries)
        .dearerBy(size / 10)
        .as(id -> board(id).top(size), id -> board(id).topAsync(size))
        .beside(
            "ZREVRANGE",
            id ->
                redis
                    .zrevrangeWithScores(PREFIX + id, 0, size - 1)
                    .thenApply(top ->
                        top.stream()
                            .map(one -> new Entry(one.getValue(), (long) one.getScore()))
                            .toList()));
  }

  private void rateLimiter() {
    int limit = 100;
    Function<String, RateLimiter> limiter = id -> heatsink.rateLimiter(PREFIX + id, limit, TTL);
    Function<String, CompletionStage<?>> counting =
        id ->
            redis
                .incr(PREFIX + id)
                .thenCompose(count ->
                    count == 1 ? redis.pexpire(PREFIX + id, TTL) : completedFuture(count <= limit));
    String counted = "r('GET', k) == '%d' and r('PTTL', k) > 0";
    Scene open = Scene.writing("r('SET', k, 1, 'EX', 600)", counted.formatted(2));
    verb("`tryAcquire`, window open", open, _ -> true)
        .as(id -> limiter.apply(id).tryAcquire(), id -> limiter.apply(id).tryAcquireAsync())
        .beside("INCR", counting);
    verb("`tryAcquire`, new window", Scene.writing("", counted.formatted(1)), _ -> true)
        .dearerBy(2)
        .as(id -> limiter.apply(id).tryAcquire(), id -> limiter.apply(id).tryAcquireAsync())
        .beside("INCR, PEXPIRE", counting);
  }

  private void deleting(
      String name,
      String before,
      Consumer<String> blocking,
      Function<String, CompletionStage<?>> async) {
    verb(name, Scene.writing(before, GONE), NOTHING)
        .as(doing(blocking), async)
        .beside("DEL", id -> done(redis.del(PREFIX + id)));
  }

  private Counters hash(String id) {
    return heatsink.counters(PREFIX + id);
  }

  private Leaderboard board(String id) {
    return heatsink.leaderboard(PREFIX + id);
  }

  private static SetArgs expiring() {
    return SetArgs.Builder.px(TTL);
  }

  private static Map<String, String> byId(List<String> ids, List<KeyValue<String, String>> found) {
    Map<String, String> values = new LinkedHashMap<>();
    for (int i = 0; i < ids.size(); i++) {
      values.put(ids.get(i), found.get(i).getValue());
    }
    return values;
  }

  private static Map<String, Long> totals(Map<String, String> fields) {
    Map<String, Long> totals = new LinkedHashMap<>();
    fields.forEach((field, total) -> totals.put(field, Long.valueOf(total)));
    return totals;
  }

  private static CompletionStage<Void> done(CompletionStage<?> reply) {
    return reply.thenRun(() -> {});
  }

  private Draft verb(String name, Scene scene, Function<String, ?> expected) {
    return new Draft(name, scene, expected, verbs::add);
  }
}
