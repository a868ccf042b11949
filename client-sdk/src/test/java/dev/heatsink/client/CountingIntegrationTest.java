package dev.heatsink.client;

import static dev.heatsink.client.Rig.MINUTE;
import static dev.heatsink.client.Rig.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heatsink.testkit.FaultProxy;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CountingIntegrationTest extends OnOneNode {
  @Test
  void addsThatWaitGoAsOneAndCompleteOnlyWhenAcknowledged() {
    FaultProxy proxy = rig.own(FaultProxy.to(node.port()));
    Heatsink client = rig.clientBehind(proxy);
    Counter counter = client.counter("n");
    proxy.holdRepliesFromRequest("INCRBY");
    List<CompletableFuture<Void>> adds = new ArrayList<>(List.of(counter.addAsync(1)));
    until(() -> proxy.heldReplies().contains(":1\r\n"));
    IntStream.range(0, 1000).forEach(i -> adds.add(counter.addAsync(i % 2 == 0 ? 3 : -1)));
    client.counter("behind").deleteAsync();
    until(() -> calls("del") > 0);
    assertThat(adds).noneMatch(CompletableFuture::isDone);

    proxy.release();
    adds.forEach(CompletableFuture::join);
    assertThat(counter.get()).isEqualTo(1001);
    assertThat(calls("incrby")).isEqualTo(2);
  }

  @Test
  void addAndGetGivesEachCallerItsOwnTotal() {
    List<Counter> counters = List.of(heatsink.counter("n"), rig.client(node.port()).counter("n"));
    List<CompletableFuture<Long>> tickets =
        IntStream.range(0, 2000).mapToObj(i -> counters.get(i % 2).addAndGetAsync(1)).toList();
    assertThat(tickets.stream().map(CompletableFuture::join).sorted())
        .containsExactlyElementsOf(LongStream.rangeClosed(1, 2000).boxed().toList());
    assertThat(counters.getFirst().addAndGet(-2001)).isEqualTo(-1);
  }

  @Test
  void aSumNeverWrapsAround() {
    Counter counter = heatsink.counter("n");
    CompletableFuture<Void> first = counter.addAsync(Long.MAX_VALUE);
    CompletableFuture<Void> second = counter.addAsync(Long.MAX_VALUE);
    first.join();
    assertThatThrownBy(second::join).hasMessageContaining("overflow");
    assertThat(counter.get()).isEqualTo(Long.MAX_VALUE);
    counter.delete();
    assertThat(counter.get()).isZero();
  }

  @Test
  void aTtlRunsFromTheFirstAddAndIsMendedByARead() {
    Counter counter = heatsink.counter("n", MINUTE);
    counter.add(1);
    assertThat(ttl("n")).isBetween(30_000L, 60_000L);
    direct.call("PEXPIRE", "n", "20000");
    assertThat(counter.addAndGet(1)).isEqualTo(2);
    assertThat(ttl("n")).isBetween(1L, 20_000L);

    direct.call("PERSIST", "n");
    assertThat(counter.get()).isEqualTo(2);
    until(() -> ttl("n") > 0);
  }

  @Test
  void aKeyThatIsNoCounterGetsNoTtl() {
    direct.call("SET", "text", "words");
    direct.call("RPUSH", "list", "item");
    for (String key : List.of("text", "list")) {
      Counter counter = heatsink.counter(key, MINUTE);
      assertThatThrownBy(() -> counter.add(1)).isExactlyInstanceOf(HeatsinkException.class);
      assertThatThrownBy(counter::get).isExactlyInstanceOf(HeatsinkException.class);
      assertThatThrownBy(heatsink.rateLimiter(key, 1, MINUTE)::tryAcquire)
          .isExactlyInstanceOf(HeatsinkException.class);
    }
    heatsink.counter("behind", MINUTE).add(1);
    assertThat(List.of(ttl("text"), ttl("list"))).containsOnly(-1L);
  }

  @Test
  void aCacheOverACounterSeesWhatItsClientHasWrittenOrRead() {
    MeterRegistry meters = new SimpleMeterRegistry();
    Heatsink client = rig.client(node.port(), options -> options.meterRegistry(meters));
    Cache<String> cache = client.cache("", Codec.string()).maxStaleness(MINUTE).build();
    Counter counter = client.counter("n");
    List<Runnable> steps =
        List.of(
            () -> counter.add(1),
            () -> counter.addAndGet(1),
            () -> client.rateLimiter("n", 100, MINUTE).tryAcquire(),
            () -> assertThat(heatsink.counter("n").addAndGet(1)).isEqualTo(counter.get()),
            () ->
                assertThat(heatsink.counter("n").addAndGet(1))
                    .isEqualTo(client.counter("n", MINUTE).get()),
            counter::delete);
    List<String> seen = new ArrayList<>();
    for (Runnable step : steps) {
      double hits = Rig.nearHits(meters);
      until(() -> cache.getAll(List.of("n")) != null && Rig.nearHits(meters) > hits);
      step.run();
      seen.add(cache.get("n"));
    }
    assertThat(seen).containsExactly("1", "2", "3", "4", "5", null);
  }

  @Test
  void aHashHoldsNamedCounters() {
    Counters votes = heatsink.counters("votes");
    votes.add("sí", 2);
    votes.addAsync("no", -1).join();
    assertThat(votes.get("sí")).isEqualTo(2);
    assertThat(votes.get("maybe")).isZero();
    assertThat(votes.getAll()).isEqualTo(Map.of("sí", 2L, "no", -1L));
    votes.delete();
    assertThat(votes.getAllAsync().join()).isEmpty();
  }

  @Test
  void aLeaderboardRanksByWholePoints() {
    Leaderboard board = heatsink.leaderboard("game");
    board.add("ann", 1L << 53);
    board.add("bo", 7);
    board.add("cy", -2);
    assertThat(board.top(2))
        .containsExactly(new Leaderboard.Entry("ann", 1L << 53), new Leaderboard.Entry("bo", 7));
    assertThat(board.score("cy")).hasValue(-2);
    assertThat(board.rank("cy")).hasValue(2);
    assertThat(board.rank("nobody")).isEmpty();
    board.delete();
    assertThat(board.score("ann")).isEmpty();
  }

  @Test
  void instancesTogetherAdmitTheLimitAndThenRefuseLocally() {
    List<RateLimiter> limiters =
        IntStream.range(0, 3)
            .mapToObj(_ -> rig.client(node.port()).rateLimiter("limit", 100, MINUTE))
            .toList();
    List<CompletableFuture<Boolean>> calls =
        IntStream.range(0, 900).mapToObj(i -> limiters.get(i % 3).tryAcquireAsync()).toList();
    assertThat(calls.stream().filter(CompletableFuture::join)).hasSize(100);

    until(() -> {
      String before = direct.call("GET", "limit");
      assertThat(limiters).noneMatch(RateLimiter::tryAcquire);
      return direct.call("GET", "limit").equals(before);
    });
  }

  @Test
  void aWindowEndsByTheOriginsClock() {
    RateLimiter limiter = heatsink.rateLimiter("limit", 1, Duration.ofMillis(200));
    long began = System.nanoTime();
    assertThat(limiter.tryAcquire()).isTrue();
    until(limiter::tryAcquire);
    assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThan(Duration.ofMillis(198));
  }
}
