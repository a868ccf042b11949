package dev.heatsink.shop;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.context.ConfigurableApplicationContext;

/** Two instances of the shop, on one tier. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class AnnotationsTest {
  private final List<ConfigurableApplicationContext> shops = List.of(shop(), shop());
  private final Catalogue one = shops.get(0).getBean(Catalogue.class);
  private final Catalogue other = shops.get(1).getBean(Catalogue.class);

  private static ConfigurableApplicationContext shop() {
    return Tier.shop(
        List.of(),
        Tier.URI,
        "heatsink.cache.ttl=10m",
        "heatsink.caches.bestsellers.ttl=1h",
        "heatsink.caches.bestsellers.max-staleness=30s");
  }

  static <T> T notCalled() {
    return fail("the method ran, so the cache missed");
  }

  // Other tests leave products of their own.
  @BeforeAll
  void startEmpty() {
    Tier.redis("FLUSHALL");
  }

  @AfterAll
  void stop() {
    shops.forEach(ConfigurableApplicationContext::close);
  }

  @Test
  void whatOneInstanceCachesPutsAndEvictsTheOtherSees() {
    one.find("1", () -> Product.of("1", "old"));
    assertThat(other.find("1", AnnotationsTest::notCalled)).isEqualTo(Product.of("1", "old"));

    one.save(Product.of("1", "new"));
    assertThat(other.find("1", AnnotationsTest::notCalled)).isEqualTo(Product.of("1", "new"));

    one.remove("1");
    assertThat(other.find("1", () -> Product.of("1", "again")).tags()).containsExactly("again");
  }

  @Test
  void evictingAllEntriesSparesOtherCaches() {
    one.save(Product.of("2"));
    one.bestseller("2", () -> Product.of("2"));

    one.removeAll();

    assertThat(Tier.redis("KEYS", "products::*")).isEqualTo("*0\r\n");
    assertThat(other.bestseller("2", AnnotationsTest::notCalled)).isEqualTo(Product.of("2"));
  }

  @Test
  void nullIsCachedByEveryKindOfMethod() throws Exception {
    assertThat(one.find("none-1", () -> null)).isNull();
    assertThat(one.findOnce("none-2", () -> null)).isNull();
    assertThat(one.findLater("none-3", () -> completedFuture(null)).join()).isNull();
    assertThat(one.findOnceLater("none-4", () -> completedFuture(null)).join()).isNull();

    for (String id : List.of("none-1", "none-2", "none-3", "none-4")) {
      assertThat(other.find(id, AnnotationsTest::notCalled)).isNull();
      assertThat(other.findOnce(id, AnnotationsTest::notCalled)).isNull();
      assertThat(other.findLater(id, AnnotationsTest::notCalled).join()).isNull();
      assertThat(other.findOnceLater(id, AnnotationsTest::notCalled).join()).isNull();
    }
  }

  @Test
  void aSyncMethodRunsOnceAcrossInstancesOnTheThreadOfItsCaller() throws Exception {
    CompletableFuture<Product> row = new CompletableFuture<>();
    List<Thread> loaders = new CopyOnWriteArrayList<>();
    Callable<Product> database =
        () -> {
          loaders.add(Thread.currentThread());
          return row.get();
        };
    List<FutureTask<Product>> calls =
        Stream.of(one, other, one, other)
            .map(shop -> new FutureTask<>(() -> shop.findOnce("3", database)))
            .toList();
    List<Thread> callers = calls.stream().map(Thread::new).toList();

    callers.forEach(Thread::start);
    await().until(() -> !loaders.isEmpty() && callers.stream().allMatch(AnnotationsTest::waits));
    row.complete(Product.of("3"));

    for (FutureTask<Product> call : calls) {
      assertThat(call.get()).isEqualTo(Product.of("3"));
    }
    assertThat(loaders).hasSize(1).isSubsetOf(callers);
    assertThat(Tier.ttl("products::3")).isBetween(500L, 600L);
  }

  private static boolean waits(Thread thread) {
    return thread.getState().name().endsWith("WAITING");
  }

  @Test
  void aSyncMethodsFailureReachesItsCallerAndIsNotCached() throws Exception {
    IOException failure = new IOException("the database is down");

    assertThatThrownBy(() ->
            one.findOnce(
                "4",
                () -> {
                  throw failure;
                }))
        .isSameAs(failure);
    assertThatThrownBy(() -> one.findOnceLater("4", () -> failedFuture(failure)).join())
        .hasRootCause(failure);

    assertThat(other.findOnce("4", () -> Product.of("4"))).isEqualTo(Product.of("4"));
  }

  @Test
  void whatIsEvictedWhileItLoadsIsNotStored() throws Exception {
    Product loaded =
        one.findOnce(
            "5",
            () -> {
              other.remove("5");
              return Product.of("5", "outdated");
            });

    assertThat(loaded.tags()).containsExactly("outdated");
    assertThat(Tier.redis("EXISTS", "products::5")).isEqualTo(":0\r\n");
  }

  @Test
  void aFuturesValueIsCached() {
    one.findLater("6", () -> CompletableFuture.supplyAsync(() -> Product.of("6"))).join();

    assertThat(other.findLater("6", AnnotationsTest::notCalled).join()).isEqualTo(Product.of("6"));
  }

  @Test
  void aSyncFutureIsLoadedOnceAcrossInstancesAndBlocksNoCaller() {
    CompletableFuture<Product> row = new CompletableFuture<>();
    AtomicInteger loads = new AtomicInteger();
    Supplier<CompletableFuture<Product>> database =
        () -> {
          loads.incrementAndGet();
          return row;
        };

    List<CompletableFuture<Product>> calls =
        Stream.of(one, other, one, other).map(shop -> shop.findOnceLater("7", database)).toList();
    await().until(() -> loads.get() > 0);
    row.complete(Product.of("7"));

    assertThat(calls).extracting(CompletableFuture::join).containsOnly(Product.of("7"));
    assertThat(loads).hasValue(1);
  }

  @Test
  void manyFuturesThatAreAlreadyCompleteAreAllStored() {
    List<CompletableFuture<Product>> calls =
        IntStream.range(0, 200)
            .mapToObj(i -> one.findLater("many-" + i, () -> completedFuture(Product.of("many"))))
            .toList();

    assertThat(calls).extracting(CompletableFuture::join).containsOnly(Product.of("many"));
    assertThat(Tier.redis("KEYS", "products::many-*")).startsWith("*200\r\n");
  }

  @Test
  void eachCacheHasItsOwnTtl() {
    one.save(Product.of("8"));
    one.bestseller("8", () -> Product.of("8"));

    assertThat(Tier.ttl("products::8")).isBetween(500L, 600L);
    assertThat(Tier.ttl("bestsellers::8")).isBetween(3500L, 3600L);
  }

  @Test
  void aCallerThatChangesAHotValueChangesNobodyElses() {
    one.bestseller("9", () -> Product.of("9", "plain"));

    for (int i = 0; i < 200; i++) {
      List<String> tags = one.bestseller("9", AnnotationsTest::notCalled).tags();
      assertThat(tags).containsExactly("plain");
      tags.add("changed");
    }
  }

  @Test
  void theCacheCanBeUsedWithoutAnnotations() {
    Cache cache = shops.get(0).getBean(CacheManager.class).getCache("direct");

    assertThat(cache.putIfAbsent("k", "first")).isNull();
    assertThat(cache.putIfAbsent("k", "second").get()).isEqualTo("first");
    assertThat(cache.get("k", String.class)).isEqualTo("first");
    cache.evictIfPresent("k");
    assertThat(cache.get("k")).isNull();
  }
}
