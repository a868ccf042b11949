package dev.heatsink.client;

import static dev.heatsink.core.link.Checks.require;

import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Values under one key prefix, shared by all instances of an application. Thread-safe. Reads are
 * exact unless it has a {@linkplain Builder#maxStaleness staleness}. Null means that there is no
 * value. Each caller gets an object of its own, unless the codec's values are {@linkplain
 * Codec#isImmutable immutable}.
 */
public interface Cache<V> {
  /** Returns the value, or null. */
  @Nullable V get(String key);

  /**
   * Returns the value, loading and storing it if there is none. Of all callers in all instances,
   * one runs its loader, on its own thread, and the others wait for the result. If that loader
   * throws, its caller gets the exception and another takes a turn; so too if its process dies.
   *
   * <p>A value whose key was put, invalidated or cleared while it loaded goes to its own caller
   * only, and is not stored. So does one that the tier fails to store. A loader may return null,
   * and must not ask for its own key.
   */
  @Nullable V get(String key, Function<? super String, ? extends @Nullable V> loader);

  /** As {@link #get(String)}. */
  CompletableFuture<@Nullable V> getAsync(String key);

  /** As {@link #get(String, Function)}. The loader is called on a callback thread. */
  CompletableFuture<@Nullable V> getAsync(
      String key,
      Function<? super String, ? extends CompletionStage<? extends @Nullable V>> loader);

  /**
   * Returns the keys that have values, in the order given. It asks each node for its keys in one
   * batch, so the result is not a snapshot of one moment.
   */
  Map<String, V> getAll(Collection<String> keys);

  /** As {@link #getAll}. */
  CompletableFuture<Map<String, V>> getAllAsync(Collection<String> keys);

  /** Stores a value with the cache's TTL, and cancels any load of its key. */
  void put(String key, V value);

  /** As {@link #put(String, Object)}, with a TTL of its own. It must be at least 1 ms. */
  void put(String key, V value, Duration ttl);

  /** As {@link #put(String, Object)}. */
  CompletableFuture<Void> putAsync(String key, V value);

  /** As {@link #put(String, Object, Duration)}. */
  CompletableFuture<Void> putAsync(String key, V value, Duration ttl);

  /** Stores a value and returns null, unless the key has one: then it returns that. */
  @Nullable V putIfAbsent(String key, V value);

  /** As {@link #putIfAbsent}. */
  CompletableFuture<@Nullable V> putIfAbsentAsync(String key, V value);

  /** Removes a key's value or remembered absence, and cancels any load of it. */
  void invalidate(String key);

  /** As {@link #invalidate}. */
  CompletableFuture<Void> invalidateAsync(String key);

  /**
   * Invalidates every key that begins with the prefix, whoever wrote it. It is not atomic, and
   * scans the origin's whole database twice: first for loads under way, then for values.
   *
   * @throws UnknownOutcomeException if it fails once it has begun to delete
   * @throws IllegalStateException if the prefix is empty, since that would empty the database
   */
  void clear();

  /** As {@link #clear}. */
  CompletableFuture<Void> clearAsync();

  /** The options of a cache. Not thread-safe. */
  final class Builder<V> {
    private final Function<Builder<V>, Cache<V>> factory;
    final String prefix;
    final Codec<V> codec;
    long ttlMillis;
    Duration maxStaleness = Duration.ZERO;
    long absenceMillis;
    long leaseMillis = 5000;
    long loadTimeoutMillis = 30_000;

    Builder(String prefix, Codec<V> codec, Function<Builder<V>, Cache<V>> factory) {
      this.prefix = prefix;
      this.codec = codec;
      this.factory = factory;
    }

    /** Sets how long a value lives after it is stored. The default, zero, means for ever. */
    public Builder<V> ttl(Duration ttl) {
      ttlMillis = Arguments.millisOrZero(ttl, "ttl");
      return this;
    }

    /**
     * Lets keys that are read often live in this process, where a read may miss what others wrote
     * this long ago, or a second ago if that is less. This client still reads its own writes, and
     * never goes back in time. A hot key then costs two requests per bound, however often it is
     * read. The default, zero, makes every read exact, for one round trip.
     */
    public Builder<V> maxStaleness(Duration bound) {
      require(!bound.isNegative(), "maxStaleness must not be negative");
      maxStaleness = bound;
      return this;
    }

    /**
     * Sets how long no loader runs for a key after one has returned null. It costs a small key at
     * the origin. By default, zero, the next read loads again.
     */
    public Builder<V> rememberAbsence(Duration ttl) {
      absenceMillis = Arguments.millisOrZero(ttl, "rememberAbsence");
      return this;
    }

    /**
     * Sets how long a key stays blocked after its loader's process has died; 5 s by default. A
     * running loader renews its lease three times in that time, and loses it to a longer pause.
     */
    public Builder<V> lease(Duration lease) {
      leaseMillis = Arguments.millis(lease, "lease");
      return this;
    }

    /**
     * Sets how long a caller waits for others' loaders before it fails, and how long a loader's
     * lease is renewed; 30 s by default.
     */
    public Builder<V> loadTimeout(Duration timeout) {
      loadTimeoutMillis = Arguments.millis(timeout, "loadTimeout");
      return this;
    }

    /** Makes the cache. Keep it: its hot keys belong to this object. */
    public Cache<V> build() {
      return factory.apply(this);
    }
  }
}
