package dev.heatsink.spring;

import dev.heatsink.client.Health;
import dev.heatsink.client.Heatsink;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/**
 * Adds {@code heatsink} to Actuator's health. Boot 4 moved the health classes, so there is an
 * indicator for each line, and only the one whose classes are present is loaded.
 */
@AutoConfiguration(after = HeatsinkAutoConfiguration.class)
@ConditionalOnBean(Heatsink.class)
@ConditionalOnMissingBean(name = "heatsinkHealthIndicator")
@ConditionalOnExpression(
    "${management.health.heatsink.enabled:${management.health.defaults.enabled:true}}")
public final class HeatsinkHealthAutoConfiguration {
  HeatsinkHealthAutoConfiguration() {}

  private static String status(Health health) {
    return health.isUp() ? "UP" : "DOWN";
  }

  private static Map<String, Object> details(Health health) {
    Map<String, Object> details = new LinkedHashMap<>();
    details.put("nodes", health.nodes());
    details.put("connectedNodes", health.connectedNodes());
    details.put("ringVersion", health.ringVersion());
    if (health.problem() != null) {
      details.put("error", health.problem());
    }
    return details;
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(org.springframework.boot.actuate.health.HealthIndicator.class)
  static class Boot3 {
    @Bean
    org.springframework.boot.actuate.health.HealthIndicator heatsinkHealthIndicator(
        Heatsink heatsink) {
      return () -> {
        Health health = heatsink.health();
        return org.springframework.boot.actuate.health.Health.status(status(health))
            .withDetails(details(health))
            .build();
      };
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(org.springframework.boot.health.contributor.HealthIndicator.class)
  static class Boot4 {
    @Bean
    org.springframework.boot.health.contributor.HealthIndicator heatsinkHealthIndicator(
        Heatsink heatsink) {
      return () -> {
        Health health = heatsink.health();
        return org.springframework.boot.health.contributor.Health.status(status(health))
            .withDetails(details(health))
            .build();
      };
    }
  }
}
