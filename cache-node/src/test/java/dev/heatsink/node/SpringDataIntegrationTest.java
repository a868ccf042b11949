package dev.heatsink.node;

import static dev.heatsink.node.Wire.eventually;
import static dev.heatsink.node.Wire.number;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.RedisOperations;
import org.springframework.data.redis.core.SessionCallback;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;

/** Spring Data Redis, told nothing but the node's port. */
class SpringDataIntegrationTest {
  @AutoClose private static final Rig RIG = Rig.start();
  private static final LettuceConnectionFactory CONNECTIONS =
      new LettuceConnectionFactory("127.0.0.1", RIG.node.port());

  private final StringRedisTemplate template = new StringRedisTemplate(CONNECTIONS);

  @BeforeAll
  static void connect() {
    CONNECTIONS.start();
  }

  @AfterAll
  static void disconnect() {
    CONNECTIONS.destroy();
  }

  @Test
  void template() {
    template.opsForHash().putAll("product", Map.of("name", "kettle"));
    RIG.copy(() -> assertThat(template.opsForHash().entries("product")).hasSize(1));

    template.opsForHash().put("product", "price", "20");

    assertThat(template.opsForHash().entries("product"))
        .isEqualTo(Map.of("name", "kettle", "price", "20"));
  }

  @Test
  void pipeline() {
    List<Object> replies =
        template.executePipelined(
            session(() -> {
              template.opsForValue().increment("piped");
              template.opsForValue().increment("piped", 2);
              template.opsForValue().get("piped");
              return null;
            }));

    assertThat(replies).containsExactly(1L, 3L, "3");
  }

  @Test
  void transactionCommitsUnlessItsWatchedKeyChanged() {
    assertThat(incrementWatched(() -> {})).containsExactly(1L);
    assertThat(incrementWatched(() -> RIG.onOrigin("SET watched 10"))).isEmpty();
    assertThat(template.opsForValue().get("watched")).isEqualTo("10");
  }

  @Test
  void scriptIsLoadedWhenTheOriginDoesNotKnowIt() {
    RedisScript<Long> script = RedisScript.of("return redis.call('incr', KEYS[1])", Long.class);
    long loads = RIG.originInfo("cmdstat_eval");

    assertThat(template.execute(script, List.of("scripted"))).isEqualTo(1);
    assertThat(template.execute(script, List.of("scripted"))).isEqualTo(2);
    assertThat(RIG.originInfo("cmdstat_eval")).isEqualTo(loads + 1);
  }

  @Test
  void cacheManager() {
    Cache cache =
        RedisCacheManager.builder(CONNECTIONS)
            .cacheDefaults(
                RedisCacheConfiguration.defaultCacheConfig().entryTtl(Duration.ofHours(1)))
            .build()
            .getCache("products");

    assertThat(cache.get(42, () -> "kettle")).isEqualTo("kettle");
    RIG.copy(() -> assertThat(cache.get(42, () -> "loaded again")).isEqualTo("kettle"));
    assertThat(number(RIG.askOrigin("TTL products::42"))).isPositive();

    // The cache writes in the background.
    cache.put(42, "toaster");
    eventually().until(() -> "toaster".equals(cache.get(42, String.class)));
    cache.clear();
    eventually().until(() -> cache.get(42) == null);
  }

  private List<Object> incrementWatched(Runnable meanwhile) {
    return template.execute(
        session(() -> {
          template.watch("watched");
          meanwhile.run();
          template.multi();
          template.opsForValue().increment("watched");
          return template.exec();
        }));
  }

  /** Runs the work with the template bound to one connection. */
  private static <T> SessionCallback<T> session(Supplier<T> work) {
    return new SessionCallback<>() {
      @Override
      public <K, V> T execute(RedisOperations<K, V> operations) {
        return work.get();
      }
    };
  }
}
