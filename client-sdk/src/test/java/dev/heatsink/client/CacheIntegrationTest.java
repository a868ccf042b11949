package dev.heatsink.client;

import static dev.heatsink.client.Rig.MINUTE;
import static dev.heatsink.client.Rig.nearHits;
import static dev.heatsink.client.Rig.until;
import static dev.heatsink.testkit.RawClient.bulk;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.heatsink.testkit.FaultProxy;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CacheIntegrationTest extends OnOneNode {
  private final MeterRegistry meters = new SimpleMeterRegistry();

  @Test
  void aValueIsTheCodecsBytesAtThePrefixedKey() {
    Cache<String> cache = heatsink.cache("name::", Codec.string()).ttl(MINUTE).build();
    assertThat(cache.get("k")).isNull();
    cache.put("k", "v");
    assertThat(direct.call("GET", "name::k")).isEqualTo(bulk("v"));
    assertThat(ttl("name::k")).isBetween(1L, 60_000L);

    assertThatThrownBy(() -> cache.put("b", "", Duration.ZERO)).hasMessageContaining("ttl");
    heatsink.cache("name::", Codec.string()).build().putAsync("ключ", "").join();
    assertThat(cache.getAsync("ключ").join()).isEmpty();
    assertThat(ttl(Wire.of("name::ключ"))).isEqualTo(-1);

    assertThat(cache.putIfAbsent("k", "other")).isEqualTo("v");
    cache.invalidate("k");
    assertThat(cache.putIfAbsentAsync("k", "other").join()).isNull();
    assertThat(cache.get("k")).isEqualTo("other");
  }

  @Test
  void largeValuesComeBackIntact() {
    Cache<byte[]> cache = heatsink.cache("b:", Codec.bytes()).build();
    byte[] value = new byte[1_500_000];
    new Random(1).nextBytes(value);
    cache.put("k", value);
    assertThat(cache.get("k")).isEqualTo(value);
  }

  @Test
  void getAllGivesThePresentKeysInOrder() {
    Cache<String> cache = heatsink.cache("c:", Codec.string()).build();
    List<String> keys = IntStream.range(0, 600).mapToObj(i -> "k" + i).toList();
    List.of("k599", "k3", "k300").forEach(key -> cache.put(key, "v" + key));
    List<String> repeating = new ArrayList<>(keys);
    repeating.add("k3");
    assertThat(cache.getAll(repeating))
        .containsExactly(
            Map.entry("k3", "vk3"), Map.entry("k300", "vk300"), Map.entry("k599", "vk599"));
    assertThat(cache.getAllAsync(List.of()).join()).isEmpty();
  }

  @Test
  void clearTakesItsPrefixLiterally() {
    Cache<String> cache = heatsink.cache("a*[x]\\?:", Codec.string()).build();
    IntStream.range(0, 2500)
        .mapToObj(i -> cache.putAsync("k" + i, "v"))
        .toList()
        .forEach(CompletableFuture::join);
    direct.call("SET", "abx?:k", "stays");
    cache.clear();
    assertThat(direct.call("KEYS", "a*")).isEqualTo("*1\r\n" + bulk("abx?:k"));
    assertThatIllegalStateException().isThrownBy(heatsink.cache("", Codec.string()).build()::clear);
  }

  @Test
  void readsAreExactThoughTheNodeAllowsStaleness() {
    Cache<String> cache = heatsink.cache("c:", Codec.string()).build();
    for (int round = 0; round < 10; round++) {
      direct.call("SET", "c:k", "v" + round);
      for (int read = 0; read < 30; read++) {
        assertThat(cache.get("k")).isEqualTo("v" + round);
      }
    }
    assertThat(calls("get")).as("most came from the node's copies").isLessThan(150);
  }

  @Test
  void aRefusalIsNoUnknownOutcome() {
    direct.call("SADD", "c:k", "x");
    assertThatThrownBy(() -> heatsink.cache("c:", Codec.string()).build().putIfAbsent("k", "v"))
        .isExactlyInstanceOf(HeatsinkException.class)
        .hasMessageContaining("WRONGTYPE");
  }

  @Test
  void aHotKeyLivesHereAndFollowsOwnWritesThroughAnyCache() {
    Heatsink client = metered(node.port());
    Cache<String> near = client.cache("c:", Codec.string()).maxStaleness(MINUTE).build();
    Cache<String> exact = client.cache("c", Codec.string()).build();
    exact.put(":k", "1");
    heat(near);
    exact.put(":k", "2");
    assertThat(near.get("k")).isEqualTo("2");

    heat(near);
    direct.call("SET", "c:k", "3");
    assertThat(exact.get(":k")).isEqualTo("3");
    assertThat(near.getAll(List.of("k"))).as("never back in time").containsEntry("k", "3");

    heat(near);
    exact.clear();
    assertThat(near.get("k")).isNull();
  }

  @Test
  void noThreadSeesLessThanAnotherHasSeenOrWritten() {
    Heatsink client = metered(node.port());
    Codec<Long> codec = Codec.json(Long.class);
    Cache<Long> near = client.cache("c:", codec).maxStaleness(Duration.ofMillis(20)).build();
    Cache<Long> exact = client.cache("c:", codec).build();
    exact.put("k", 0L);
    AtomicLong known = new AtomicLong();
    AtomicBoolean writing = new AtomicBoolean(true);
    List<CompletableFuture<Void>> readers = new ArrayList<>();
    for (Cache<Long> cache : List.of(near, near, exact)) {
      Runnable reader =
          () -> {
            while (writing.get()) {
              long floor = known.get();
              long seen = cache.get("k");
              assertThat(seen).isGreaterThanOrEqualTo(floor);
              known.accumulateAndGet(seen, Math::max);
              Thread.yield();
            }
          };
      readers.add(CompletableFuture.runAsync(reader, task -> new Thread(task).start()));
    }
    try {
      // On a slow machine, replies may long be too old to keep.
      long deadline = System.nanoTime() + MINUTE.toNanos();
      for (long value = 2;
          value <= 400 || (nearHits(meters) == 0 && System.nanoTime() < deadline);
          value += 2) {
        direct.call("SET", "c:k", Long.toString(value - 1));
        near.put("k", value);
        known.accumulateAndGet(value, Math::max);
      }
    } finally {
      writing.set(false);
    }
    readers.forEach(CompletableFuture::join);
    assertThat(nearHits(meters)).isPositive();
  }

  @Test
  void aHotKeyIsRefreshedAheadOfItsReaders() {
    Cache<String> cache =
        metered(node.port()).cache("c:", Codec.string()).maxStaleness(MINUTE).build();
    cache.put("k", "old");
    heat(cache);
    direct.call("SET", "c:k", "new");
    long written = System.nanoTime();
    until(() -> {
      boolean overdue = System.nanoTime() - written > TimeUnit.SECONDS.toNanos(1);
      boolean fresh = "new".equals(cache.get("k"));
      assertThat(fresh || !overdue).isTrue();
      return fresh;
    });
    until(() -> meters.get("heatsink.client.near.bytes").gauge().value() == 0);
  }

  @Test
  void hitsStopWithinTheBoundOnASilentNetwork() {
    FaultProxy proxy = rig.own(FaultProxy.to(node.port()));
    Duration bound = Duration.ofMillis(300);
    Cache<String> cache =
        metered(proxy.port()).cache("c:", Codec.string()).maxStaleness(bound).build();
    cache.put("k", "v");
    heat(cache);
    proxy.goSilent();
    long silent = System.nanoTime();
    until(() -> System.nanoTime() - silent > bound.toNanos());
    CompletableFuture<String> read = cache.getAsync("k");
    assertThat(read).isNotDone();
    proxy.release();
    assertThat(read.join()).isEqualTo("v");
  }

  @Test
  void oneCallerCannotChangeWhatAnotherReads() {
    Cache<byte[]> cache =
        metered(node.port()).cache("c:", Codec.bytes()).maxStaleness(MINUTE).build();
    byte[] value = {1};
    CompletableFuture<Void> put = cache.putAsync("k", value);
    value[0] = 2;
    put.join();
    heat(cache);
    cache.get("k")[0] = 3;
    assertThat(cache.get("k")).containsExactly(1);
  }

  @Test
  void aHitOnAnImmutableValueAllocatesNothing() {
    Cache<String> cache = heatsink.cache("c:", Codec.string()).maxStaleness(MINUTE).build();
    cache.put("k", "v");
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    until( // a round may include a refresh
        () -> {
          long before = threads.getCurrentThreadAllocatedBytes();
          for (int i = 0; i < 1000; i++) {
            cache.get("k");
          }
          return threads.getCurrentThreadAllocatedBytes() == before;
        });
    assertThat(cache.get("k")).isEqualTo("v");
  }

  @Test
  void aCallbackMayWaitForAnotherCall() {
    FaultProxy proxy = rig.own(FaultProxy.to(node.port()));
    Cache<String> cache = rig.clientBehind(proxy).cache("c:", Codec.string()).build();
    cache.put("k", "v");
    proxy.holdReplies();
    CompletableFuture<String> nested =
        cache
            .getAsync("k")
            .thenApply(_ ->
                cache.get("k") + cache.getAsync("k").join() + Thread.currentThread().getName());
    proxy.release();
    assertThat(nested).succeedsWithin(MINUTE).asString().startsWith("vvheatsink-callback");
  }

  private Heatsink metered(int port) {
    return rig.client(port, options -> options.meterRegistry(meters).followRing(false));
  }

  private void heat(Cache<?> cache) {
    double before = nearHits(meters);
    until(() -> cache.get("k") != null && nearHits(meters) > before);
  }
}
