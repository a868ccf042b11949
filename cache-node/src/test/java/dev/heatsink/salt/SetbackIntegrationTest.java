package dev.heatsink.salt;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heatsink.core.link.Guard;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.node.Node;
import dev.heatsink.node.NodeSettings;
import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A failover sets the keys of one primary back, and leaves the other parts of a salt as they are.
 * That may lose the adds that the replica never had, but no others, and counts none twice.
 */
class SetbackIntegrationTest implements Store {
  private static final String KEY = "views";

  @AutoClose private static final RedisServer REDIS = RedisServer.start();
  @AutoClose private final RawClient redis = REDIS.connect();
  private final Protocol protocol = new Protocol(this);
  private final Salt salt = new Salt(KEY, Kind.HASH, "g", List.of(1, 2), true);

  @BeforeEach
  void openSalt() {
    redis.call("HELLO", "3");
    redis.call("FLUSHALL");
    redis.call("HSET", KEY, "old", "0", "new", "0");
    protocol.create(salt).thenCompose(_ -> protocol.open(salt, -1)).join();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aReadSeesAddsToASubKeyThatHasLostOthers(int laterAdds) {
    Runnable failOver = replicate(salt.subKey(0));
    add("old", 1);
    add("old", 1);
    protocol.settle(KEY).join();
    failOver.run();

    for (int i = 0; i < laterAdds; i++) {
      add("new", 1);
    }

    assertThat(read("new")).isEqualTo(laterAdds);
  }

  @Test
  void aSettleThatWasPausedDoesNotMistakeAnotherRecordForItsOwn() {
    Runnable failOver = replicate(KEY, salt.record());
    add("new", 1);
    protocol.settle(KEY).join();
    add("new", 10);
    CompletableFuture<Boolean> resumed = new CompletableFuture<>();
    CompletableFuture<?> paused = new Protocol(pausedBeforeWriting(resumed)).settle(KEY);
    failOver.run();
    protocol.settle(KEY).join();

    resumed.complete(true);

    assertThat(paused).isCompleted();
    assertThat(read("new")).isEqualTo(11);
  }

  @Test
  void aRecordThatHasComeBackAloneBarsOnlyOneSplit() {
    Runnable failOver = replicate(KEY, salt.record());
    protocol.fold(KEY).join();
    failOver.run();

    assertThat(protocol.create(new Salt(KEY, Kind.HASH, "h", List.of(1, 2), false)))
        .isCompletedExceptionally();
    assertThat(protocol.create(new Salt(KEY, Kind.HASH, "i", List.of(1, 2), false))).isCompleted();
  }

  @Test
  void aSaltThatHasComeBackTakesNoAddsWhileALeaseMayHideIt() {
    long cameBackAt = System.nanoTime();
    NodeSettings settings =
        NodeSettings.builder().origin(REDIS.uri()).port(0).adminPort(0).threads(1).build();
    try (Node node = Node.start(settings);
        RawClient adder = RawClient.connect(node.port())) {
      adder.call("HEATSINK", "HELLO", "1", "ADDS");

      await()
          .atMost(Duration.ofSeconds(30))
          .until(() -> adder.call("HINCRBY", KEY, "new", "1").equals("+SALTED\r\n"));

      assertThat(System.nanoTime() - cameBackAt).isGreaterThan(Watch.TRUST_NANOS);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void aSaltThatACopyOfTheRegistryHasLostIsNotOpened(int copy) {
    protocol.fold(KEY).join();
    protocol.create(salt).join();
    redis.call("DEL", Registry.COPIES.get(copy));

    protocol.open(salt, -1).join();

    assertThat(protocol.add(salt, 0, Map.of("new", 1L)).join()).isFalse();
    assertThat(redis.call("EXISTS", salt.record())).isEqualTo(":0\r\n");
  }

  @Test
  void aLostLinkKeepsAddsFromSubKeysAsAFailoverBehindOneAddressWould() {
    NodeSettings settings =
        NodeSettings.builder().origin(REDIS.uri()).port(0).adminPort(0).threads(1).build();
    try (Node node = Node.start(settings);
        RawClient adder = RawClient.connect(node.port())) {
      adder.call("HEATSINK", "HELLO", "1", "ADDS");
      Callable<Boolean> salted = () -> adder.call("HINCRBY", KEY, "new", "1").equals("+SALTED\r\n");
      await().atMost(Duration.ofSeconds(30)).until(salted);

      long lostAt = System.nanoTime();
      redis.call("CLIENT", "KILL", "TYPE", "normal");
      await().atMost(Duration.ofSeconds(30)).until(salted);

      assertThat(System.nanoTime() - lostAt).isGreaterThan(Watch.TRUST_NANOS);
    }
  }

  @Override
  public CompletableFuture<Reply> ask(int slot, byte[] command) {
    redis.sendRaw(new String(command, ISO_8859_1));
    return completedFuture(Reply.of(redis.read().getBytes(ISO_8859_1)));
  }

  private Store pausedBeforeWriting(CompletableFuture<?> resumed) {
    return new Store() {
      @Override
      public CompletableFuture<Reply> ask(int slot, byte[] command) {
        return SetbackIntegrationTest.this.ask(slot, command);
      }

      @Override
      public CompletableFuture<Boolean> runIf(Guard guard, List<List<String>> commands) {
        return resumed.thenCompose(_ -> Store.super.runIf(guard, commands));
      }
    };
  }

  /** Returns what sets these keys back to what they hold now. */
  private Runnable replicate(String... keys) {
    List.of(keys).forEach(key -> run("COPY", key, "replica:" + key).join());
    return () -> List.of(keys).forEach(key -> run("RENAME", "replica:" + key, key).join());
  }

  private void add(String field, long amount) {
    assertThat(protocol.add(salt, 0, Map.of(field, amount)).join()).isTrue();
  }

  private long read(String field) {
    return Long.parseLong(
        protocol.settle(KEY).thenCompose(_ -> run("HGET", KEY, field)).join().text());
  }
}
