package dev.heatsink.client;

import static dev.heatsink.client.Rig.MINUTE;
import static dev.heatsink.client.Rig.nearHits;
import static dev.heatsink.client.Rig.until;
import static dev.heatsink.testkit.RawClient.bulk;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.heatsink.testkit.FaultProxy;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoaderIntegrationTest extends OnOneNode {
  private static final String LEASE = LeaseKey.of("c:k");

  private final CompletableFuture<String> database = new CompletableFuture<>();
  private final AtomicInteger loads = new AtomicInteger();

  @Test
  void aThousandCallersInFourInstancesLoadOnce() {
    List<CompletableFuture<String>> callers = new ArrayList<>();
    for (int instance = 0; instance < 4; instance++) {
      Cache<String> cache = cache(rig.client(node.port())).ttl(MINUTE).build();
      for (int i = 0; i < 250; i++) {
        callers.add(cache.getAsync("k", this::load));
      }
      assertThat(cache.get("k")).as("behind all their misses").isNull();
    }
    until(() -> loads.get() > 0);
    assertThat(direct.call("EXISTS", "c:k")).as("no placeholder").isEqualTo(":0\r\n");
    database.complete("v");
    assertThat(callers.stream().map(CompletableFuture::join)).containsOnly("v");
    assertThat(loads).hasValue(1);
    assertThat(ttl("c:k")).isPositive();
    until(() -> ttl(LEASE) == -2);
  }

  @Test
  void aFullOriginGetsNoLoadedValueAndKeepsNoLease() {
    Cache<String> cache = cache(heatsink).lease(MINUTE).build();
    direct.call("CONFIG", "SET", "maxmemory", "1");
    try {
      assertThat(cache.get("k", _ -> "v")).isEqualTo("v");
      assertThat(direct.call("EXISTS", "c:k")).isEqualTo(":0\r\n");
      until(() -> ttl(LEASE) == -2);
    } finally {
      direct.call("CONFIG", "SET", "maxmemory", "0");
    }
  }

  @Test
  void aRunningLoaderIsACallUnderWay() {
    Heatsink client = rig.client(node.port(), options -> options.maxPending(1).timeout(MINUTE));
    Cache<String> cache = cache(client).build();
    CompletableFuture<String> loading = startLoading(cache);
    assertThatThrownBy(() -> cache.get("other")).hasMessageContaining("maxPending");

    CompletableFuture<?> closing = CompletableFuture.runAsync(client::close);
    until(() -> catchThrowable(() -> cache.get("other")).getMessage().contains("closed"));
    database.complete("v");
    closing.join();

    assertThat(loading.join()).isEqualTo("v");
    assertThat(direct.call("GET", "c:k")).isEqualTo(bulk("v"));
  }

  @Test
  void aBlockingLoaderRunsOnItsCallersThread() {
    String thread = Thread.currentThread().getName();
    assertThat(cache(heatsink).build().get("k", _ -> Thread.currentThread().getName()))
        .isEqualTo(thread);
    assertThat(direct.call("GET", "c:k")).isEqualTo(bulk(thread));
  }

  @ParameterizedTest
  @ValueSource(strings = {"invalidate", "clear", "put", "plain SET"})
  void aValueThatWasOvertakenIsNeitherStoredNorShared(String how) {
    Cache<String> cache = cache(heatsink).build();
    Cache<String> other = cache(rig.client(node.port())).build();
    CompletableFuture<String> slow = startLoading(cache);
    switch (how) {
      case "invalidate" -> other.invalidate("k");
      case "clear" -> other.clear();
      case "put" -> {
        other.put("k", "gone");
        direct.call("DEL", "c:k");
      }
      default -> direct.call("SET", "c:k", "new");
    }
    CompletableFuture<String> later = cache.getAsync("k", _ -> completedFuture("new"));
    database.complete("old");
    assertThat(slow.join()).isEqualTo("old");
    assertThat(later.join()).isEqualTo("new");
    assertThat(direct.call("GET", "c:k")).isEqualTo(bulk("new"));
  }

  @Test
  void aLeaseLastsWhileItsLoaderRunsAndEndsWithItsProcess() {
    FaultProxy proxy = rig.own(FaultProxy.to(node.port()));
    Duration lease = Duration.ofSeconds(2); // which a renewal that is a second late still saves
    startLoading(cache(rig.clientBehind(proxy)).lease(lease).build());
    long began = System.nanoTime();
    CompletableFuture<String> waiting =
        cache(heatsink).build().getAsync("k", _ -> completedFuture("second"));
    until(() -> System.nanoTime() - began > lease.plusMillis(300).toNanos());
    assertThat(waiting).isNotDone();

    proxy.close();
    assertThat(waiting.join()).isEqualTo("second");
  }

  @Test
  void aHungLoaderLosesItsLease() {
    Duration brief = Duration.ofMillis(300);
    Cache<String> cache = cache(heatsink).lease(brief).loadTimeout(brief).build();
    CompletableFuture<String> hung = startLoading(cache);
    assertThat(cache(heatsink).build().get("k", _ -> "second")).isEqualTo("second");
    database.complete("late");
    assertThat(hung.join()).isEqualTo("late");
    assertThat(cache.get("k")).isEqualTo("second");
  }

  @Test
  void aFailedLoaderPassesItsTurnOn() {
    Cache<String> cache = cache(heatsink).lease(MINUTE).build();
    CompletableFuture<String> first = startLoading(cache);
    CompletableFuture<String> second = cache.getAsync("k", _ -> completedFuture("v"));
    RuntimeException failure = new IllegalStateException();
    database.completeExceptionally(failure);
    assertThatThrownBy(first::join).cause().isSameAs(failure);
    assertThat(second.join()).isEqualTo("v");

    assertThatThrownBy(() ->
            cache.get(
                "other",
                _ -> {
                  throw failure;
                }))
        .isSameAs(failure);
    assertThat(ttl(LeaseKey.of("c:other"))).isEqualTo(-2);
  }

  @Test
  void waitingForAnotherLoaderIsBounded() {
    startLoading(cache(heatsink).build());
    Cache<String> impatient = cache(heatsink).loadTimeout(Duration.ofMillis(50)).build();
    assertThatThrownBy(() -> impatient.get("k", _ -> "v")).hasMessageContaining("loadTimeout");
  }

  @Test
  void absenceIsRememberedOnlyOnRequest() {
    assertThat(cache(heatsink).build().get("k", _ -> null)).isNull();
    assertThat(ttl(LEASE)).isEqualTo(-2);

    MeterRegistry meters = new SimpleMeterRegistry();
    Cache<String> cache =
        cache(rig.client(node.port(), options -> options.meterRegistry(meters)))
            .rememberAbsence(MINUTE)
            .maxStaleness(MINUTE)
            .build();
    assertThat(cache.get("k", _ -> null)).isNull();
    until(() -> cache.get("k", _ -> "loaded") == null && nearHits(meters) > 0);
    assertThat(ttl("c:k")).isEqualTo(-2);
    assertThat(ttl(LEASE)).isBetween(10_000L, 60_000L);

    cache.invalidate("k");
    assertThat(cache.get("k")).isNull();
    assertThat(cache.get("k", _ -> "loaded")).isEqualTo("loaded");
  }

  @Test
  void aUserNeedsNoKeysBeyondTheCachesPrefix() {
    direct.call("ACL", "SETUSER", "shop", "on", ">p@ss:", "~c:*", "+@all");
    Heatsink shop = rig.own(Heatsink.connect("heatsink://shop:p%40ss:@127.0.0.1:" + node.port()));
    assertThat(cache(shop).build().get("k", _ -> "v")).isEqualTo("v");
    assertThat(direct.call("GET", "c:k")).isEqualTo(bulk("v"));
    assertThatThrownBy(() -> shop.counter("other").add(1)).hasMessageStartingWith("NOPERM");
  }

  private static Cache.Builder<String> cache(Heatsink client) {
    return client.cache("c:", Codec.string());
  }

  private CompletableFuture<String> load(String key) {
    loads.incrementAndGet();
    return database;
  }

  private CompletableFuture<String> startLoading(Cache<String> cache) {
    CompletableFuture<String> result = cache.getAsync("k", this::load);
    until(() -> loads.get() == 1);
    return result;
  }
}
