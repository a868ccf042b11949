package dev.heatsink.bench.sdk;

import static dev.heatsink.bench.sdk.Verb.NOTHING;

import dev.heatsink.client.Heatsink;
import dev.heatsink.spring.HeatsinkCacheAutoConfiguration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** One Spring service in two applications: on the starter, and on a {@link RedisCacheManager}. */
final class Annotated implements AutoCloseable {
  /**
   * {@code v} as Java serializes a string of under 256 bytes, which both managers do by default.
   */
  private static final String SERIALIZED = "string.char(172, 237, 0, 5, 116, 0, #v) .. v";

  private static final String SET = "r('SET', k, " + SERIALIZED + ")";
  private static final Scene FULL = Scene.reading(SET);
  private static final Scene EMPTY =
      Scene.writing("", "r('GET', k) == " + SERIALIZED + " and r('PTTL', k) > 0");

  @EnableCaching
  static class Service {
    @Cacheable("verb")
    public String cached(String id) {
      return "not from the cache";
    }

    @Cacheable("verb")
    public String load(String id) {
      return EMPTY.value(id);
    }

    @Cacheable(cacheNames = "verb", sync = true)
    public String loadOnce(String id) {
      return EMPTY.value(id);
    }

    @CachePut("verb")
    public String put(String id) {
      return EMPTY.value(id);
    }

    @CacheEvict("verb")
    public void evict(String id) {}
  }

  private final AnnotationConfigApplicationContext ours = new AnnotationConfigApplicationContext();
  private final AnnotationConfigApplicationContext peer = new AnnotationConfigApplicationContext();

  Annotated(Heatsink heatsink, int nodePort) {
    ours.getEnvironment()
        .getPropertySources()
        .addFirst(new MapPropertySource("bench", Map.of("heatsink.cache.ttl", Verbs.TTL)));
    ours.getBeanFactory().registerSingleton("heatsink", heatsink);
    ours.register(Service.class, HeatsinkCacheAutoConfiguration.class);
    ours.refresh();

    peer.registerBean(
        LettuceConnectionFactory.class, () -> new LettuceConnectionFactory(Servers.HOST, nodePort));
    peer.registerBean(
        CacheManager.class,
        () ->
            RedisCacheManager.builder(peer.getBean(RedisConnectionFactory.class))
                .cacheDefaults(RedisCacheConfiguration.defaultCacheConfig().entryTtl(Verbs.TTL))
                .build());
    peer.register(Service.class);
    peer.refresh();
  }

  List<Verb> verbs() {
    Scene evicting = Scene.writing(SET, "r('EXISTS', k) == 0");
    return List.of(
        verb("`@Cacheable`, hit", FULL, FULL::value, service -> service::cached, true),
        verb("`@Cacheable`, miss", EMPTY, EMPTY::value, service -> service::load, true),
        // RedisCacheManager takes no lock by default, so every instance may load.
        verb("`@Cacheable(sync)`, miss", EMPTY, EMPTY::value, service -> service::loadOnce, false),
        verb("`@CachePut`", EMPTY, EMPTY::value, service -> service::put, true),
        verb("`@CacheEvict`", evicting, NOTHING, service -> Verb.doing(service::evict), true));
  }

  private Verb verb(
      String name,
      Scene scene,
      Function<String, ?> expected,
      Function<Service, Function<String, ?>> method,
      boolean sameJob) {
    return new Verb(
        name,
        "RedisCacheManager",
        scene,
        Verb.USUAL_CALLS,
        expected,
        new Verb.Client(method.apply(ours.getBean(Service.class)), null),
        new Verb.Client(method.apply(peer.getBean(Service.class)), null),
        sameJob);
  }

  @Override
  public void close() {
    ours.close();
    peer.close();
  }
}
