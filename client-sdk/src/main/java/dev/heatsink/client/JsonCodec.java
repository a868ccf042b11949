package dev.heatsink.client;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;

/** The only class that needs Jackson, so that applications without JSON may exclude it. */
final class JsonCodec<V> implements Codec<V> {
  private static final ObjectMapper MAPPER =
      new ObjectMapper()
          .registerModule(new JavaTimeModule())
          .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
          .disable(DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  private static final Set<Class<?>> VALUES =
      Set.of(
          String.class,
          Boolean.class,
          Character.class,
          Byte.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          BigInteger.class,
          BigDecimal.class,
          UUID.class);

  private final Class<V> type;
  private final ObjectReader reader;
  private final boolean immutable;

  JsonCodec(Class<V> type) {
    this.type = type;
    reader = MAPPER.readerFor(type);
    immutable = cannotChange(type, new HashSet<>());
  }

  @Override
  public byte[] encode(V value) {
    try {
      return MAPPER.writeValueAsBytes(value);
    } catch (IOException failure) {
      throw new UncheckedIOException("cannot write a " + type.getName() + " as JSON", failure);
    }
  }

  @Override
  public V decode(byte[] bytes) {
    try {
      return reader.readValue(bytes);
    } catch (IOException failure) {
      throw new UncheckedIOException("the value is no " + type.getName() + " in JSON", failure);
    }
  }

  @Override
  public boolean isImmutable() {
    return immutable;
  }

  private static boolean cannotChange(Class<?> type, Set<Class<?>> seen) {
    if (type.isRecord()) {
      return !seen.add(type)
          || Arrays.stream(type.getRecordComponents())
              .allMatch(part -> cannotChange(part.getType(), seen));
    }
    return !type.isArray()
        && (type.isPrimitive()
            || type.isEnum()
            || VALUES.contains(type)
            || type.getPackageName().equals("java.time"));
  }
}
