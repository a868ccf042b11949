package dev.heatsink.client;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.heatsink.client.Loads.Turn;
import dev.heatsink.client.Request.Kind;
import dev.heatsink.client.Store.Lookup;
import dev.heatsink.core.resp.Reply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The callers' side of a cache: it peeks at hot keys, and runs codecs and loaders. */
@SuppressWarnings("FutureReturnValueIgnored") // nested futures are flattened at once
final class TierCache<V> implements Cache<V> {
  private final Engine engine;
  private final Store store;
  private final Loads loads;
  private final NearCache near;
  private final String prefix;
  private final Codec<V> codec;
  private final Lease.Terms terms;
  private final @Nullable NearView<V> view;
  private final Runnable countNear;
  private final Runnable countHit;
  private final Runnable countMiss;
  private final Runnable countLoad;

  TierCache(
      Builder<V> options, Engine engine, Store store, Loads loads, NearCache near, Meters meters) {
    this.engine = engine;
    this.store = store;
    this.loads = loads;
    this.near = near;
    prefix = Wire.of(options.prefix);
    codec = options.codec;
    terms =
        new Lease.Terms(
            options.ttlMillis,
            options.absenceMillis,
            options.leaseMillis,
            options.loadTimeoutMillis);
    view =
        options.maxStaleness.isZero()
            ? null
            : new NearView<>(
                options.maxStaleness,
                System::nanoTime,
                new Refreshes(engine, store, this::wire)::add);
    countNear = meters.counter("gets", "cache", options.prefix, "result", "near");
    countHit = meters.counter("gets", "cache", options.prefix, "result", "hit");
    countMiss = meters.counter("gets", "cache", options.prefix, "result", "miss");
    countLoad = meters.counter("loads", "cache", options.prefix);
  }

  @Override
  public @Nullable V get(String key) {
    Snapshot<V> hit = peek(key, false);
    return hit != null ? hit.decode(codec) : engine.await(Op.of(read(key), this::decode));
  }

  @Override
  public CompletableFuture<@Nullable V> getAsync(String key) {
    Snapshot<V> hit = peek(key, false);
    return hit != null ? decodeNow(hit) : engine.async(Op.of(read(key), this::decode));
  }

  @Override
  public @Nullable V get(String key, Function<? super String, ? extends @Nullable V> loader) {
    Snapshot<V> hit = peek(key, true);
    return hit != null ? hit.decode(codec) : getOrLoad(key, loader);
  }

  @Override
  public CompletableFuture<@Nullable V> getAsync(
      String key,
      Function<? super String, ? extends CompletionStage<? extends @Nullable V>> loader) {
    Snapshot<V> hit = peek(key, true);
    if (hit != null) {
      return decodeNow(hit);
    }
    // The loader starts in the call's own finish, so that cancelling cannot strand its lease.
    Function<Turn, CompletableFuture<@Nullable V>> finish =
        turn ->
            turn.lease() == null
                ? completedFuture(decode(turn.value()))
                : load(turn.lease(), () -> loader.apply(key));
    return engine.async(Op.of(turn(key), finish)).thenCompose(Function.identity());
  }

  @Override
  public Map<String, V> getAll(Collection<String> keys) {
    Batch batch = new Batch(keys);
    return batch.isWhole() ? batch.finish() : engine.await(batch.op());
  }

  @Override
  public CompletableFuture<Map<String, V>> getAllAsync(Collection<String> keys) {
    Batch batch = new Batch(keys);
    return batch.isWhole()
        ? completedFuture(batch).thenApply(Batch::finish)
        : engine.async(batch.op());
  }

  @Override
  public void put(String key, V value) {
    engine.await(set(key, value, terms.ttl()));
  }

  @Override
  public void put(String key, V value, Duration ttl) {
    engine.await(set(key, value, Arguments.millis(ttl, "ttl")));
  }

  @Override
  public CompletableFuture<Void> putAsync(String key, V value) {
    return engine.async(set(key, value, terms.ttl()));
  }

  @Override
  public CompletableFuture<Void> putAsync(String key, V value, Duration ttl) {
    return engine.async(set(key, value, Arguments.millis(ttl, "ttl")));
  }

  @Override
  public @Nullable V putIfAbsent(String key, V value) {
    return engine.await(setIfAbsent(key, value));
  }

  @Override
  public CompletableFuture<@Nullable V> putIfAbsentAsync(String key, V value) {
    return engine.async(setIfAbsent(key, value));
  }

  @Override
  public void invalidate(String key) {
    engine.await(delete(key));
  }

  @Override
  public CompletableFuture<Void> invalidateAsync(String key) {
    return engine.async(delete(key));
  }

  @Override
  public void clear() {
    engine.await(deleteAll());
  }

  @Override
  public CompletableFuture<Void> clearAsync() {
    return engine.async(deleteAll());
  }

  private @Nullable Snapshot<V> peek(String key, boolean forLoader) {
    Snapshot<V> hit = view == null ? null : view.peek(key, forLoader);
    if (hit != null) {
      countNear.run();
    }
    return hit;
  }

  private Supplier<CompletableFuture<Value>> read(String key) {
    String wireKey = wire(key);
    Request get = Request.of(Kind.READ, "GET", wireKey);
    return () -> {
      noteRead(key, wireKey);
      return store.read(wireKey, get).thenApply(this::count);
    };
  }

  private Supplier<CompletableFuture<Turn>> turn(String key) {
    Supplier<CompletableFuture<Value>> read = read(key);
    return () ->
        read.get()
            .thenCompose(value ->
                value.isAbsent()
                    ? loads.join(wire(key), terms)
                    : completedFuture(new Turn(value, null)));
  }

  private @Nullable V getOrLoad(
      String key, Function<? super String, ? extends @Nullable V> loader) {
    Turn turn = engine.await(Op.of(turn(key), Function.identity()));
    Lease lease = turn.lease();
    if (lease == null) {
      return decode(turn.value());
    }
    Value result = null;
    try {
      countLoad.run();
      V loaded = loader.apply(key);
      result = Value.encode(codec, loaded);
      return loaded;
    } finally {
      finishQuietly(lease, result);
    }
  }

  private void finishQuietly(Lease lease, @Nullable Value result) {
    try {
      engine.await(finish(lease, result));
    } catch (HeatsinkException closed) {
      return; // the lease expires, and the caller has its value or its loader's exception
    }
  }

  private CompletableFuture<@Nullable V> load(
      Lease lease, Supplier<? extends CompletionStage<? extends @Nullable V>> loader) {
    countLoad.run();
    CompletableFuture<@Nullable V> loaded =
        completedFuture(loader).thenCompose(start -> start.get().<V>thenApply(value -> value));
    return loaded
        .thenApply(value -> Value.encode(codec, value))
        .handle((result, failure) ->
            engine
                .async(finish(lease, result))
                .handle((_, _) -> failure == null ? loaded.join() : rethrow(failure)))
        .thenCompose(Function.identity());
  }

  private V rethrow(Throwable failure) {
    throw new CompletionException(Engine.cause(failure));
  }

  private Op<Boolean, Void> finish(Lease lease, @Nullable Value result) {
    return Op.<Boolean>of(() -> loads.finish(lease, result)).weightless();
  }

  private Op<Reply, Void> set(String key, V value, long ttlMillis) {
    String wireKey = wire(key);
    Request set = Store.write(wireKey, Store.set(wireKey, encode(value), ttlMillis));
    return Op.<Reply>of(() -> store.change(wireKey, set)).sending(set.command.length);
  }

  private Op<Reply, @Nullable V> setIfAbsent(String key, V value) {
    String wireKey = wire(key);
    Request set = Store.write(wireKey, Store.set(wireKey, encode(value), terms.ttl(), "NX", "GET"));
    Function<Reply, @Nullable V> present = reply -> decode(Value.of(reply));
    return Op.of(() -> store.change(wireKey, set), present).sending(set.command.length);
  }

  private Op<Reply, Void> delete(String key) {
    String wireKey = wire(key);
    Request delete = Request.of(Kind.WRITE, "DEL", wireKey, LeaseKey.of(wireKey));
    return Op.of(() -> store.change(wireKey, delete));
  }

  private Op<Boolean, Void> deleteAll() {
    if (prefix.isEmpty()) {
      throw new IllegalStateException("a cache without a prefix cannot be cleared");
    }
    return Op.of(() -> store.clear(prefix));
  }

  private void noteRead(String key, String wireKey) {
    if (view != null) {
      near.onRead(view, key, wireKey);
    }
  }

  private Value count(Value value) {
    (value.isAbsent() ? countMiss : countHit).run();
    return value;
  }

  private String wire(String key) {
    return prefix.concat(Wire.of(key));
  }

  private Value encode(V value) {
    return Value.encode(codec, Objects.requireNonNull(value, "a cache holds no nulls"));
  }

  private @Nullable V decode(Value value) {
    return value.decode(codec);
  }

  private CompletableFuture<@Nullable V> decodeNow(Snapshot<V> hit) {
    try {
      return completedFuture(hit.decode(codec));
    } catch (RuntimeException failure) {
      return CompletableFuture.failedFuture(failure);
    }
  }

  /**
   * One getAll. Its only map is the result, in which each key first holds its place with a null.
   */
  private final class Batch {
    private final Map<String, @Nullable V> values;
    private final List<@Nullable Snapshot<V>> hits;
    private final List<Lookup> lookups;
    private long bytes;

    Batch(Collection<String> keys) {
      values = new LinkedHashMap<>(2 * keys.size());
      hits = new ArrayList<>(keys.size());
      lookups = new ArrayList<>(keys.size());
      for (String key : keys) {
        values.put(key, null);
        if (values.size() > hits.size()) {
          Snapshot<V> hit = peek(key, false);
          hits.add(hit);
          if (hit == null) {
            lookups.add(new Lookup(wire(key)));
            bytes += prefix.length() + key.length();
          }
        }
      }
    }

    boolean isWhole() {
      return lookups.isEmpty();
    }

    Op<Void, Map<String, V>> op() {
      return Op.of(this::start, _ -> finish()).sending(bytes);
    }

    private CompletableFuture<Void> start() {
      if (view != null) {
        Iterator<@Nullable Snapshot<V>> hit = hits.iterator();
        Iterator<Lookup> lookup = lookups.iterator();
        for (String key : values.keySet()) {
          if (hit.next() == null) {
            noteRead(key, lookup.next().key);
          }
        }
      }
      return store.readAll(lookups);
    }

    @SuppressWarnings("NullAway") // no null is left
    Map<String, V> finish() {
      Iterator<@Nullable Snapshot<V>> hit = hits.iterator();
      Iterator<Lookup> lookup = lookups.iterator();
      values.replaceAll((_, _) -> {
        Snapshot<V> snapshot = hit.next();
        return snapshot != null ? snapshot.decode(codec) : decode(count(lookup.next().value));
      });
      values.values().removeIf(Objects::isNull);
      return values;
    }
  }
}
