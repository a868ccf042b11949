package dev.heatsink.shop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heatsink.client.Codec;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.serializer.RedisSerializationContext.SerializationPair;
import org.springframework.data.redis.serializer.RedisSerializer;

/** The shop on Boot's RedisCacheManager, beside the same shop with the one property added. */
class RolloutTest {
  private static final Product PRODUCT = Product.of("1", "tag");

  @EnableCaching
  static class Caching {}

  static class OwnFormat {
    @Bean
    RedisCacheConfiguration cacheConfiguration() {
      return RedisCacheConfiguration.defaultCacheConfig()
          .computePrefixWith(name -> "shop/" + name + "/")
          .entryTtl(Duration.ofMinutes(5))
          .serializeValuesWith(SerializationPair.fromSerializer(new TagSerializer()));
    }
  }

  static class TagSerializer implements RedisSerializer<Product> {
    @Override
    public byte[] serialize(Product product) {
      return (product.id() + "," + product.tags().getFirst()).getBytes(UTF_8);
    }

    @Override
    public Product deserialize(byte[] bytes) {
      String[] fields = new String(bytes, UTF_8).split(",");
      return Product.of(fields[0], fields[1]);
    }
  }

  static class OwnCodec {
    @Bean
    Codec<String> heatsinkCacheCodec() {
      return Codec.string();
    }
  }

  static class TtlForEachEntry {
    @Bean
    RedisCacheConfiguration cacheConfiguration() {
      return RedisCacheConfiguration.defaultCacheConfig()
          .entryTtl((key, _) -> Duration.ofMinutes(key.toString().length()));
    }
  }

  @BeforeEach
  void empty() {
    Tier.redis("FLUSHALL");
  }

  @Test
  void entriesOfTheDefaultFormatAreReadInBothDirections() {
    List<Object> keys =
        List.of(
            "naïve {tag} *",
            42L,
            DayOfWeek.MONDAY,
            LocalDate.of(2020, 2, 29),
            new UUID(1, 2),
            SimpleKey.EMPTY,
            new SimpleKey("a", 1),
            Product.of("record"),
            List.of(1, 2),
            new int[] {3, 4},
            List.of(Product.of("a"), Product.of("b")),
            Map.of("a", 1));
    try (var before = Tier.shop(List.of(Caching.class));
        var after = Tier.shop(List.of(Caching.class), Tier.URI)) {
      assertThat(before.getBean(CacheManager.class)).isInstanceOf(RedisCacheManager.class);
      assertThat(after.getBean(CacheManager.class)).isNotInstanceOf(RedisCacheManager.class);

      assertShared(before, after, keys);
      assertThat(Tier.ttl("products::42")).isEqualTo(-1);
      assertThatIllegalStateException()
          .isThrownBy(() -> products(after).get(new Object()))
          .withMessageContaining("toString()");
    }
  }

  @Test
  void theApplicationsOwnSerializerPrefixAndTtlAreKept() {
    try (var before = Tier.shop(List.of(Caching.class, OwnFormat.class));
        var after = Tier.shop(List.of(Caching.class, OwnFormat.class), Tier.URI)) {
      assertShared(before, after, List.of("1"));

      after.getBean(Catalogue.class).save(Product.of("2", "text"));
      assertThat(Tier.redis("GET", "shop/products/2")).isEqualTo("$6\r\n2,text\r\n");
      assertThat(Tier.ttl("shop/products/2")).isBetween(200L, 300L);
    }
  }

  @Test
  void bootsRedisCachePropertiesAreKeptAndACodecBeanIsUsed() {
    try (var shop =
        Tier.shop(
            List.of(OwnCodec.class),
            Tier.URI,
            "spring.cache.type=redis",
            "spring.cache.redis.key-prefix=shop:",
            "spring.cache.redis.time-to-live=5m",
            "spring.cache.redis.cache-null-values=false")) {
      products(shop).put("1", "text");

      assertThat(Tier.redis("GET", "shop:products::1")).isEqualTo("$4\r\ntext\r\n");
      assertThat(Tier.ttl("shop:products::1")).isBetween(200L, 300L);
      assertThatThrownBy(() -> products(shop).put("2", null))
          .isInstanceOf(IllegalArgumentException.class);
    }
  }

  @Test
  void aTtlThatCannotBeKeptStopsTheStart() {
    assertThatThrownBy(
            () -> Tier.shop(List.of(TtlForEachEntry.class), Tier.URI, "logging.level.root=off"))
        .rootCause()
        .hasMessageContaining("heatsink.cache.ttl");
  }

  @Test
  void cachingCanStillBeSwitchedOff() {
    try (var shop = Tier.shop(List.of(Caching.class), Tier.URI, "spring.cache.type=none")) {
      shop.getBean(Catalogue.class).save(PRODUCT);

      assertThat(Tier.redis("EXISTS", "products::1")).isEqualTo(":0\r\n");
    }
  }

  private static void assertShared(
      ConfigurableApplicationContext before,
      ConfigurableApplicationContext after,
      List<Object> keys) {
    for (Object key : keys) {
      Stream.of(PRODUCT, null)
          .forEach(value -> {
            products(after).evict(key);
            products(before).putIfAbsent(key, value);
            assertHolds(products(after), key, value);

            products(after).evict(key);
            assertThat(products(before).get(key)).isNull();
            products(after).put(key, value);
            assertHolds(products(before), key, value);
          });
    }
  }

  private static void assertHolds(Cache cache, Object key, Product value) {
    assertThat(cache.get(key)).as("the entry of %s", key).isNotNull();
    assertThat(cache.get(key).get()).isEqualTo(value);
  }

  private static Cache products(ConfigurableApplicationContext shop) {
    return shop.getBean(CacheManager.class).getCache("products");
  }
}
