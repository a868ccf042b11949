package dev.heatsink.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.client.Cache;
import dev.heatsink.client.Codec;
import dev.heatsink.client.Heatsink;
import dev.heatsink.client.Leaderboard;
import dev.heatsink.client.RateLimiter;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class LocalTierIntegrationTest {
  record Product(String id, long cents) {}

  @Test
  void everyPartOfTheSdkWorksWithoutRedis() {
    try (LocalTier tier = LocalTier.start();
        Heatsink other = Heatsink.connect(tier.uri())) {
      Heatsink heatsink = tier.client();
      Cache<Product> products =
          heatsink
              .cache("product:", Codec.json(Product.class))
              .ttl(Duration.ofMinutes(10))
              .maxStaleness(Duration.ofMillis(500))
              .rememberAbsence(Duration.ofMinutes(1))
              .build();
      Product product = new Product("42", 999);
      assertThat(products.get("42", _ -> product)).isEqualTo(product);
      assertThat(products.putIfAbsent("42", new Product("42", 1))).isEqualTo(product);
      assertThat(products.get("none", _ -> null)).isNull();
      assertThat(products.get("none", _ -> product)).isNull();
      products.clear();
      assertThat(products.getAll(List.of("42", "none"))).isEmpty();
      assertThat(products.get("none", _ -> product)).isEqualTo(product);

      heatsink.counter("views", Duration.ofMinutes(1)).add(2);
      assertThat(other.counter("views").addAndGet(1)).isEqualTo(3);
      heatsink.counters("votes").add("yes", 4);
      assertThat(other.counters("votes").get("yes")).isEqualTo(4);
      heatsink.leaderboard("game").add("ann", 5);
      assertThat(other.leaderboard("game").top(1)).containsExactly(new Leaderboard.Entry("ann", 5));
      RateLimiter limiter = heatsink.rateLimiter("limit", 1, Duration.ofMinutes(1));
      assertThat(List.of(limiter.tryAcquire(), limiter.tryAcquire())).containsExactly(true, false);
      assertThat(heatsink.health().isUp()).isTrue();
    }
  }
}
