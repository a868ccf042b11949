package dev.heatsink.client;

import static dev.heatsink.client.Rig.MINUTE;
import static dev.heatsink.client.Rig.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.route.HashSlot;
import dev.heatsink.node.Node;
import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisCluster;
import dev.heatsink.testkit.RedisServer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RingIntegrationTest {
  private static final List<String> KEYS = IntStream.range(0, 40).mapToObj(i -> "k" + i).toList();

  @AutoClose private final Rig rig = new Rig();

  @Test
  void aJoinADrainAndADeathCostNoRequest() {
    RedisServer redis = rig.own(RedisServer.start());
    Node seed = rig.node(redis.uri());
    Heatsink client = rig.client(seed.port());
    Node second = rig.node(redis.uri());
    Node third = rig.node(redis.uri());
    until(() -> client.health().connectedNodes() == 3);
    RawClient raw = rig.own(RawClient.connect(third.port()));
    until(() -> owners(ring(raw)) == 3);
    assertThat(ring(raw).members())
        .extracting(member -> member.address().port())
        .containsExactlyInAnyOrder(seed.port(), second.port(), third.port());

    String seeds = Rig.uri(seed.port()) + ",127.0.0.1:" + third.port();
    Heatsink bySeeds = rig.own(Heatsink.builder(seeds).followRing(false).connect());
    CompletableFuture<Void> drain = CompletableFuture.runAsync(seed::drain);
    long[] rounds = {0};
    until(() -> {
      KEYS.stream()
          .flatMap(key -> Stream.of(client.counter(key), bySeeds.counter(key)))
          .flatMap(key -> Stream.of(key.addAsync(1), key.addAndGetAsync(1)))
          .toList()
          .forEach(CompletableFuture::join);
      rounds[0]++;
      return drain.isDone() && client.health().nodes() == 2;
    });

    second.close();
    assertThat(KEYS).allMatch(key -> client.counter(key).get() == 4 * rounds[0]);
    assertThat(client.health().connectedNodes()).isOne();
  }

  @Test
  void everythingWorksOnAClusterWithAnyKey() {
    RedisCluster cluster = rig.own(RedisCluster.start(3, 0));
    Heatsink client = rig.client(rig.node(cluster.uri()).port());
    Cache<String> cache = client.cache("c:", Codec.string()).ttl(MINUTE).build();
    List<String> keys = List.of("a", "b", "c", "{tag}x", "{}", "open{", "}{", "é");
    for (String key : keys) {
      assertThat(cache.get(key, same -> "v" + same)).isEqualTo("v" + key);
    }
    assertThat(cache.getAll(keys)).containsOnlyKeys(keys);
    cache.invalidate("{}");
    cache.put("open{", "w");
    assertThat(cache.getAll(keys)).hasSize(keys.size() - 1).containsEntry("open{", "w");
    cache.clear();
    assertThat(cache.getAll(keys)).isEmpty();

    client.counter("n", MINUTE).add(2);
    assertThat(client.counter("n", MINUTE).get()).isEqualTo(2);
    assertThat(client.rateLimiter("limit", 1, MINUTE).tryAcquire()).isTrue();
  }

  private static Ring ring(RawClient node) {
    String frame = node.call("HEATSINK", "RING");
    return Ring.parse(Reply.of(frame.getBytes(StandardCharsets.ISO_8859_1)));
  }

  private static long owners(Ring ring) {
    return IntStream.range(0, HashSlot.COUNT).mapToObj(ring.table()::owner).distinct().count();
  }
}
