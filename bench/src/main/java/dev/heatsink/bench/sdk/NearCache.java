package dev.heatsink.bench.sdk;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.heatsink.client.Cache;
import dev.heatsink.client.Codec;
import dev.heatsink.client.Heatsink;
import io.lettuce.core.RedisClient;
import io.lettuce.core.TrackingArgs;
import io.lettuce.core.support.caching.CacheAccessor;
import io.lettuce.core.support.caching.CacheFrontend;
import io.lettuce.core.support.caching.ClientSideCaching;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.redisson.Redisson;
import org.redisson.api.RLocalCachedMap;
import org.redisson.api.RedissonClient;
import org.redisson.api.options.LocalCachedMapOptions;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.csc.CacheConfig;

/** The in-process caches that are compared. Each has room for every key. */
public enum NearCache {
  HEATSINK("Heatsink") {
    @Override
    Reader open(Servers servers) {
      Heatsink heatsink = servers.heatsink();
      Cache<String> cache =
          heatsink.cache(HotSet.PREFIX, Codec.string()).maxStaleness(STALENESS).build();
      return new Reader(entry -> cache.get(entry.id()), heatsink::close);
    }
  },

  /** The least that a read with a bound on its age can do. */
  CAFFEINE("Caffeine plus a clock read") {
    @Override
    Reader open(Servers servers) {
      var cache = Caffeine.newBuilder().maximumSize(CAPACITY).<String, String>build();
      cache.putAll(HotSet.valuesByKey());
      long deadline = System.nanoTime() + Duration.ofDays(1).toNanos();
      return new Reader(
          entry -> System.nanoTime() - deadline < 0 ? cache.getIfPresent(entry.key()) : null,
          cache::invalidateAll);
    }
  },

  LETTUCE("Lettuce") {
    @Override
    @SuppressWarnings("deprecation") // Still the client-side cache that its users have.
    Reader open(Servers servers) {
      RedisClient lettuce = servers.lettuce();
      var copies = Caffeine.newBuilder().maximumSize(CAPACITY).<String, String>build();
      CacheFrontend<String, String> cache =
          ClientSideCaching.enable(
              CacheAccessor.forMap(copies.asMap()),
              lettuce.connect(),
              TrackingArgs.Builder.enabled());
      return new Reader(entry -> cache.get(entry.key()), lettuce::close);
    }
  },

  REDISSON("Redisson") {
    @Override
    Reader open(Servers servers) {
      return redisson(servers, LocalCachedMapOptions.name("products"));
    }
  },

  /** An option that spares Redisson the encoding and hashing of the key. */
  REDISSON_TUNED("Redisson with useObjectAsCacheKey") {
    @Override
    Reader open(Servers servers) {
      return redisson(
          servers, LocalCachedMapOptions.<String, String>name("tuned").useObjectAsCacheKey(true));
    }
  },

  JEDIS("Jedis") {
    @Override
    Reader open(Servers servers) {
      var jedis =
          redis.clients.jedis.RedisClient.builder()
              .hostAndPort(Servers.HOST, servers.redisPort())
              .clientConfig(DefaultJedisClientConfig.builder().resp3().build())
              .cacheConfig(CacheConfig.builder().maxSize(CAPACITY).build())
              .build();
      return new Reader(entry -> jedis.get(entry.key()), jedis::close);
    }
  };

  private static final int CAPACITY = 10_000;
  private static final Duration STALENESS = Duration.ofMillis(500);

  /** An open cache. */
  record Reader(Function<HotSet.Entry, @Nullable String> read, Runnable close) {}

  final String title;

  NearCache(String title) {
    this.title = title;
  }

  abstract Reader open(Servers servers);

  private static Reader redisson(Servers servers, LocalCachedMapOptions<String, String> options) {
    Config config = new Config();
    config.useSingleServer().setAddress(servers.redisUri());
    RedissonClient redisson = Redisson.create(config);
    RLocalCachedMap<String, String> map =
        redisson.getLocalCachedMap(options.codec(StringCodec.INSTANCE));
    map.putAll(HotSet.valuesByKey());
    return new Reader(entry -> map.get(entry.key()), redisson::shutdown);
  }
}
