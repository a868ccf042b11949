package dev.heatsink.spring;

import dev.heatsink.client.Codec;
import dev.heatsink.client.Heatsink;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.interceptor.CacheAspectSupport;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.util.ClassUtils;

/**
 * Puts Spring's cache annotations on the {@link Heatsink} bean, unless the application has a {@link
 * CacheManager} of its own or {@code spring.cache.type} is {@code none}. A {@link Codec} bean named
 * {@code heatsinkCacheCodec} sets the format of the values.
 */
@AutoConfiguration(
    after = HeatsinkAutoConfiguration.class,
    beforeName = {
      "org.springframework.boot.autoconfigure.cache.CacheAutoConfiguration",
      "org.springframework.boot.cache.autoconfigure.CacheAutoConfiguration"
    })
@ConditionalOnBean(Heatsink.class)
@ConditionalOnMissingBean(CacheManager.class)
@ConditionalOnExpression("!'${spring.cache.type:}'.equalsIgnoreCase('none')")
@EnableConfigurationProperties(HeatsinkProperties.class)
public final class HeatsinkCacheAutoConfiguration {
  private static final String CODEC_BEAN = "heatsinkCacheCodec";
  private static final String REDIS_CONFIGURATION =
      "org.springframework.data.redis.cache.RedisCacheConfiguration";

  HeatsinkCacheAutoConfiguration() {}

  @Bean
  CacheManager cacheManager(
      Heatsink heatsink,
      HeatsinkProperties properties,
      ObjectProvider<MeterRegistry> registry,
      ApplicationContext context) {
    return new HeatsinkCacheManager(heatsink, properties, format(context), registry.getIfUnique());
  }

  @SuppressWarnings("unchecked") // The application answers for what its codec can take.
  private static EntryFormat format(ApplicationContext context) {
    EntryFormat format = EntryFormat.of(context.getEnvironment(), context.getClassLoader());
    if (ClassUtils.isPresent(REDIS_CONFIGURATION, context.getClassLoader())) {
      format = RedisFormat.find(context).orElse(format);
    }
    return context.containsBean(CODEC_BEAN)
        ? format.with(context.getBean(CODEC_BEAN, Codec.class))
        : format;
  }

  /** Turns the annotations on if the application has not. */
  @Configuration(proxyBeanMethods = false)
  @ConditionalOnMissingBean(CacheAspectSupport.class)
  @EnableCaching
  static class Annotations {}
}
