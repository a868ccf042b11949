package dev.heatsink.spring;

import dev.heatsink.client.Heatsink;
import dev.heatsink.spring.HeatsinkProperties.Settings;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;

/** Makes the caches that have settings at once, and any other when it is first named. */
final class HeatsinkCacheManager implements CacheManager {
  private final Map<String, Cache> caches = new ConcurrentHashMap<>();
  private final Heatsink heatsink;
  private final HeatsinkProperties properties;
  private final EntryFormat format;
  private final Duration defaultTtl;
  private final @Nullable MeterRegistry registry;

  HeatsinkCacheManager(
      Heatsink heatsink,
      HeatsinkProperties properties,
      EntryFormat format,
      @Nullable MeterRegistry registry) {
    this.heatsink = heatsink;
    this.properties = properties;
    this.format = format;
    this.registry = registry;
    defaultTtl = Objects.requireNonNullElseGet(properties.cache().ttl(), format.ttl());
    properties.caches().keySet().forEach(this::getCache);
  }

  @Override
  public Cache getCache(String name) {
    Cache cache = caches.get(name);
    return cache != null ? cache : caches.computeIfAbsent(name, this::create);
  }

  @Override
  public Collection<String> getCacheNames() {
    return Collections.unmodifiableSet(caches.keySet());
  }

  private Cache create(String name) {
    var entries =
        heatsink
            .cache(format.prefix().apply(name), format.codec())
            .ttl(properties.setting(name, Settings::ttl).orElse(defaultTtl))
            .maxStaleness(properties.setting(name, Settings::maxStaleness).orElse(Duration.ZERO))
            .build();
    return new HeatsinkCache(name, entries, format, new CacheMeters(name, registry));
  }
}
