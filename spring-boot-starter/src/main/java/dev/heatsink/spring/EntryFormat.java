package dev.heatsink.spring;

import dev.heatsink.client.Codec;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.cache.support.NullValue;
import org.springframework.core.env.Environment;
import org.springframework.core.serializer.support.DeserializingConverter;
import org.springframework.core.serializer.support.SerializingConverter;

/**
 * How entries lie in Redis: as the application's {@code RedisCacheManager} would have put them.
 *
 * @param prefix gives the start of a cache's keys, from its name
 * @param values the codec of all values but null
 * @param ttl gives the TTL of caches that Heatsink's properties give none
 */
record EntryFormat(
    UnaryOperator<String> prefix,
    CacheKeys keys,
    Codec<Object> values,
    boolean allowsNull,
    Supplier<Duration> ttl) {

  /** RedisCacheManager writes null in this form, whatever the serializer. */
  private static final byte[] NULL = serialize(NullValue.INSTANCE);

  /** Returns the format that Boot derives from {@code spring.cache.redis.*} and its defaults. */
  static EntryFormat of(Environment environment, @Nullable ClassLoader classes) {
    Binder binder = Binder.get(environment);
    String redis = "spring.cache.redis.";
    String start = binder.bind(redis + "key-prefix", String.class).orElse("");
    boolean prefixed = binder.bind(redis + "use-key-prefix", Boolean.class).orElse(true);
    Duration ttl = binder.bind(redis + "time-to-live", Duration.class).orElse(Duration.ZERO);
    DeserializingConverter reader = new DeserializingConverter(classes);
    return new EntryFormat(
        name -> prefixed ? start + name + "::" : "",
        CacheKeys.standard(),
        Codec.of(EntryFormat::serialize, reader::convert),
        binder.bind(redis + "cache-null-values", Boolean.class).orElse(true),
        () -> ttl.isNegative() ? Duration.ZERO : ttl);
  }

  EntryFormat with(Codec<Object> otherValues) {
    return new EntryFormat(prefix, keys, otherValues, allowsNull, ttl);
  }

  /** Returns the codec of all values, in which {@link NullValue} stands for null. */
  Codec<Object> codec() {
    Codec<Object> codec =
        Codec.of(
            value -> value instanceof NullValue ? NULL.clone() : values.encode(value),
            bytes -> Arrays.equals(bytes, NULL) ? NullValue.INSTANCE : values.decode(bytes));
    return values.isImmutable() ? codec.immutable() : codec;
  }

  private static byte[] serialize(Object value) {
    return Objects.requireNonNull(new SerializingConverter().convert(value));
  }
}
