package dev.heatsink.spring;

import dev.heatsink.client.Cache;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.support.AbstractValueAdaptingCache;

/** One of the SDK's caches, as Spring sees it. Thread-safe. */
final class HeatsinkCache extends AbstractValueAdaptingCache {
  private final String name;
  private final Cache<Object> entries;
  private final CacheKeys keys;
  private final CacheMeters meters;

  HeatsinkCache(String name, Cache<Object> entries, EntryFormat format, CacheMeters meters) {
    super(format.allowsNull());
    this.name = name;
    this.entries = entries;
    this.keys = format.keys();
    this.meters = meters;
  }

  @Override
  public String getName() {
    return name;
  }

  @Override
  public Cache<Object> getNativeCache() {
    return entries;
  }

  @Override
  protected @Nullable Object lookup(Object key) {
    return counted(entries.get(keys.text(key)));
  }

  @Override
  public CompletableFuture<@Nullable ValueWrapper> retrieve(Object key) {
    return entries.getAsync(keys.text(key)).thenApply(stored -> toValueWrapper(counted(stored)));
  }

  @Override
  public <T> @Nullable T get(Object key, Callable<T> loader) {
    AtomicBoolean ran = new AtomicBoolean();
    Object stored =
        entries.get(
            keys.text(key),
            _ -> {
              ran.set(true);
              meters.countGet(false);
              return loaded(call(key, loader));
            });
    return result(stored, ran.get());
  }

  @Override
  public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> loader) {
    AtomicBoolean ran = new AtomicBoolean();
    return entries
        .getAsync(
            keys.text(key),
            _ -> {
              ran.set(true);
              meters.countGet(false);
              return loader.get().thenApply(this::loaded);
            })
        .thenApply(stored -> result(stored, ran.get()));
  }

  @Override
  public void put(Object key, @Nullable Object value) {
    entries.put(keys.text(key), toStoreValue(value));
    meters.countPut();
  }

  @Override
  public @Nullable ValueWrapper putIfAbsent(Object key, @Nullable Object value) {
    Object present = entries.putIfAbsent(keys.text(key), toStoreValue(value));
    if (present == null) {
      meters.countPut();
    }
    return toValueWrapper(present);
  }

  @Override
  public void evict(Object key) {
    entries.invalidate(keys.text(key));
    meters.countRemoval();
  }

  @Override
  public void clear() {
    entries.clear();
  }

  private @Nullable Object counted(@Nullable Object stored) {
    meters.countGet(stored != null);
    return stored;
  }

  private static @Nullable Object call(Object key, Callable<?> loader) {
    try {
      return loader.call();
    } catch (Exception failure) {
      throw new ValueRetrievalException(key, loader, failure);
    }
  }

  /** Returns what to store for a loader's value, or null to store nothing. */
  private @Nullable Object loaded(@Nullable Object value) {
    if (value == null && !isAllowNullValues()) {
      return null;
    }
    meters.countPut();
    return toStoreValue(value);
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Spring's caches are untyped.
  private <T> @Nullable T result(@Nullable Object stored, boolean loaderRan) {
    if (!loaderRan) {
      meters.countGet(true);
    }
    return (T) fromStoreValue(stored);
  }
}
