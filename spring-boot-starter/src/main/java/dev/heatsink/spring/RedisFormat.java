package dev.heatsink.spring;

import dev.heatsink.client.Codec;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.cache.support.NullValue;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheWriter.TtlFunction;
import org.springframework.data.redis.serializer.RedisSerializationContext.SerializationPair;
import org.springframework.data.redis.util.ByteUtils;

/** Reads the application's {@link RedisCacheConfiguration}. No other class needs Spring Data. */
final class RedisFormat {
  private RedisFormat() {}

  static Optional<EntryFormat> find(BeanFactory beans) {
    return Optional.ofNullable(
            beans.getBeanProvider(RedisCacheConfiguration.class).getIfAvailable())
        .map(RedisFormat::of);
  }

  private static EntryFormat of(RedisCacheConfiguration redis) {
    SerializationPair<Object> values = redis.getValueSerializationPair();
    return new EntryFormat(
        name -> redis.usePrefix() ? redis.getKeyPrefixFor(name) : "",
        new CacheKeys(redis.getConversionService()),
        Codec.of(
            value -> ByteUtils.getBytes(values.write(value)),
            bytes ->
                Objects.requireNonNullElse(
                    values.read(ByteBuffer.wrap(bytes)), NullValue.INSTANCE)),
        redis.getAllowCacheNullValues(),
        () -> fixed(redis.getTtlFunction()));
  }

  private static Duration fixed(TtlFunction function) {
    if (function.getClass() != TtlFunction.persistent().getClass()) {
      throw new IllegalStateException(
          "The RedisCacheConfiguration computes a TTL for each entry, but a Heatsink cache has one"
              + " for all: set heatsink.cache.ttl");
    }
    Duration ttl = function.getTimeToLive("", null);
    return ttl.isNegative() ? Duration.ZERO : ttl;
  }
}
