package dev.heatsink.spring;

import dev.heatsink.client.Heatsink;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Objects;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;

/** Makes a {@link Heatsink} bean if {@code heatsink.uri} is set and the application has none. */
@AutoConfiguration
@ConditionalOnProperty("heatsink.uri")
@ConditionalOnMissingBean(Heatsink.class)
@EnableConfigurationProperties(HeatsinkProperties.class)
public final class HeatsinkAutoConfiguration {
  HeatsinkAutoConfiguration() {}

  @Bean
  Heatsink heatsink(HeatsinkProperties properties, ObjectProvider<MeterRegistry> registry) {
    Heatsink.Builder client = Heatsink.builder(Objects.requireNonNull(properties.uri()));
    logIn(client, properties.username(), Objects.requireNonNullElse(properties.password(), ""));
    if (properties.timeout() != null) {
      client.timeout(properties.timeout());
    }
    if (properties.nearCacheSize() != null) {
      client.nearCacheBytes(properties.nearCacheSize().toBytes());
    }
    if (properties.followRing() != null) {
      client.followRing(properties.followRing());
    }
    registry.ifUnique(client::meterRegistry);
    return client.waitForNode(properties.waitForNode()).connect();
  }

  /** What is empty is not set, and leaves the URI's as it is. */
  private static void logIn(Heatsink.Builder client, String username, String password) {
    if (password.isEmpty()) {
      if (!username.isEmpty()) {
        throw new IllegalArgumentException("heatsink.username needs heatsink.password");
      }
    } else if (username.isEmpty()) {
      client.password(password);
    } else {
      client.credentials(username, password);
    }
  }
}
