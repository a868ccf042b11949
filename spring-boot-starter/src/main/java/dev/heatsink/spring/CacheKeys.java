package dev.heatsink.spring;

import java.util.Arrays;
import java.util.Collection;
import java.util.stream.Collectors;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.core.convert.ConversionFailedException;
import org.springframework.core.convert.ConversionService;
import org.springframework.format.support.DefaultFormattingConversionService;
import org.springframework.util.ObjectUtils;
import org.springframework.util.ReflectionUtils;

/** Turns Spring's keys into the text that {@code RedisCacheManager} would give them. */
final class CacheKeys {
  private final ConversionService conversions;

  CacheKeys(ConversionService conversions) {
    this.conversions = conversions;
  }

  static CacheKeys standard() {
    DefaultFormattingConversionService conversions = new DefaultFormattingConversionService();
    conversions.addConverter(SimpleKey.class, String.class, SimpleKey::toString);
    return new CacheKeys(conversions);
  }

  String text(Object key) {
    if (key instanceof String text) {
      return text;
    }
    if (conversions.canConvert(key.getClass(), String.class)) {
      try {
        return String.valueOf(conversions.convert(key, String.class));
      } catch (ConversionFailedException e) {
        if (key.getClass().isArray()) {
          return elements(Arrays.asList(ObjectUtils.toObjectArray(key)));
        }
        if (key instanceof Collection<?> elements) {
          return elements(elements);
        }
        throw e;
      }
    }
    var toString = ReflectionUtils.findMethod(key.getClass(), "toString");
    if (toString == null || toString.getDeclaringClass() == Object.class) {
      throw new IllegalStateException(
          "A cache key needs a toString() of its own, and " + key.getClass() + " has none");
    }
    return key.toString();
  }

  private String elements(Collection<?> elements) {
    return elements.stream().map(this::text).collect(Collectors.joining(",", "[", "]"));
  }
}
