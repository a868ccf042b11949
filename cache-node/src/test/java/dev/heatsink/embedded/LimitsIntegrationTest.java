package dev.heatsink.embedded;

import static dev.heatsink.embedded.Frames.OK;
import static dev.heatsink.embedded.Frames.PONG;
import static dev.heatsink.embedded.Frames.QUEUED;
import static dev.heatsink.embedded.Frames.call;
import static dev.heatsink.embedded.Frames.error;
import static dev.heatsink.embedded.Frames.exchange;
import static dev.heatsink.embedded.Frames.integer;
import static dev.heatsink.embedded.Frames.invalidation;
import static dev.heatsink.testkit.RawClient.bulk;
import static dev.heatsink.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heatsink.testkit.RawClient;
import io.vertx.core.Vertx;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where the embedded origin is not Redis: its bounds, and what it refuses. */
class LimitsIntegrationTest {
  private static final int MAX_BYTES = 256 << 10;
  private static final String FULL = "OOM command not allowed when used memory > 'maxmemory'.";
  private static final String LARGE = "v".repeat(MAX_BYTES);

  private final Vertx vertx = Vertx.vertx();
  private final int port = EmbeddedOrigin.start(vertx, MAX_BYTES).await();
  private final RawClient client = RawClient.connect(port);
  private final RawClient other = RawClient.connect(port);

  @AfterEach
  void stop() {
    client.close();
    other.close();
    vertx.close().await();
  }

  @ParameterizedTest
  @CsvSource({
    "SET k# v EX 1000, DEL k#",
    "HSET h f# v, HDEL h f#",
    "SADD s m#, SREM s m#",
    "ZADD z # m#, ZREM z m#"
  })
  void refusesWritesWhenFullAndLosesNothing(String add, String remove) {
    List<String> replies = exchange(client, numbered(add, 4000));
    int stored = replies.indexOf(error(FULL));
    assertThat(stored).isGreaterThan(500);
    assertThat(replies.subList(stored, replies.size())).containsOnly(error(FULL));
    assertThat(usedBytes()).isBetween((long) MAX_BYTES, MAX_BYTES + 1024L);

    assertThat(exchange(client, numbered(remove, stored))).containsOnly(integer(1));
    assertThat(usedBytes()).isZero();
    assertThat(call(client, "SET k v")).isEqualTo(OK);
  }

  @Test
  void accountsForValuesThatGrowAndShrink() {
    exchange(client, "SET k v", "HSET h f v");
    long small = usedBytes();
    String part = "v".repeat(50_000);
    exchange(client, "APPEND k " + part, "HSET h f " + part, "EXPIRE h 100");
    assertThat(usedBytes()).isGreaterThan(100_000);
    exchange(client, "SET k v", "HSET h f v", "PERSIST h");
    assertThat(usedBytes()).isEqualTo(small);
    exchange(client, "FLUSHALL");
    assertThat(usedBytes()).isZero();
  }

  @Test
  void refusesAWriteThatWouldOvershootFar() {
    assertThat(client.call("SET", "k", LARGE.repeat(8))).isEqualTo(error(FULL));
    assertThat(call(client, "SADD s" + " m".repeat(20_000))).isEqualTo(error(FULL));
  }

  @Test
  void runsNoPartOfATransactionThatFindsMemoryFull() {
    assertThat(List.of(call(client, "MULTI"), call(client, "INCR n"))).containsExactly(OK, QUEUED);
    other.call("SET", "large", LARGE);
    assertThat(call(client, "EXEC"))
        .isEqualTo(error("EXECABORT Transaction discarded because of: " + FULL));
    assertThat(exchange(client, "MULTI", "DEL large n", "EXEC")).endsWith("*1\r\n:1\r\n");
  }

  @Test
  void givesBackTheMemoryOfExpiredKeys() {
    assertThat(exchange(client, "SET a " + LARGE + " PXAT 1", "SET b v PX 10")).containsOnly(OK);
    eventually().until(() -> usedBytes() == 0);
  }

  @Test
  void invalidatesTheOldestRegistrationsWhenTheTableOverflows() {
    exchange(client, "HELLO 3", "CLIENT TRACKING ON");
    List<String> pushes =
        exchange(client, numbered("GET k#", 2000)).stream().filter(f -> f.startsWith(">")).toList();
    assertThat(pushes).hasSizeBetween(1000, 1900);
    exchange(other, numbered("SET k# v PXAT 1", 2000));

    List<String> all = IntStream.range(0, 2000).mapToObj(i -> invalidation("k" + i)).toList();
    assertThat(pushes).isEqualTo(all.subList(0, pushes.size()));
    assertThat(exchange(client)).isEqualTo(all.subList(pushes.size(), all.size()));
  }

  @Test
  void pausesAClientThatDoesNotReadAndPilesUpNoFlushNotices() {
    String value = LARGE.substring(10_000);
    exchange(client, "HELLO 3", "CLIENT TRACKING ON", "SET k " + value);
    client.sendRaw("INCR started\r\n" + "GET k\r\n".repeat(200) + "INCR finished\r\n");
    eventually().until(() -> call(other, "EXISTS started"), integer(1)::equals);
    assertThat(call(other, "EXISTS finished")).isEqualTo(integer(0));
    exchange(other, "SELECT 1", "FLUSHDB", "FLUSHDB", "FLUSHDB", "SELECT 0");

    List<String> frames = exchange(client);
    assertThat(Collections.frequency(frames, bulk(value))).isEqualTo(200);
    assertThat(Collections.frequency(frames, Frames.EVERYTHING_INVALIDATED)).isBetween(1, 2);
    assertThat(call(other, "EXISTS finished")).isEqualTo(integer(1));
  }

  @Test
  void dropsAClientWhoseOneReplyOutgrowsTheBound() {
    client.call("SET", "k", LARGE);
    assertThatThrownBy(() -> call(client, "MGET" + " k".repeat(400)))
        .isInstanceOf(UncheckedIOException.class);
    assertThat(call(other, "PING")).isEqualTo(PONG);
  }

  @Test
  void closesAConnectionWhoseCommandOutgrowsTheBound() {
    String header = "*2\r\n$4\r\nECHO\r\n$99999999\r\n";
    client.sendRaw(header + "v".repeat((16 << 20) + 1 - header.length()));
    assertThat(client.read())
        .isEqualTo(error("ERR Protocol error: command larger than 16777216 bytes"));
    assertThat(client.isClosedByServer()).isTrue();
  }

  @Test
  void refusesATransactionThatOutgrowsTheBound() {
    call(client, "MULTI");
    assertThat(client.pipeline(Collections.nCopies(64, List.of("ECHO", LARGE))))
        .endsWith(QUEUED, error("ERR transaction larger than 16777216 bytes"));
    assertThat(call(client, "EXEC")).startsWith("-EXECABORT");
  }

  @ParameterizedTest
  @CsvSource({
    "LPUSH k v, unknown command 'lpush'",
    "CLIENT KILL ID 1, unknown subcommand 'kill'",
    "CLIENT TRACKING ON BCAST, unsupported option 'bcast'",
    "SET k v IFEQ w, unsupported option 'ifeq'",
    "ZRANGE z - + BYLEX, unsupported option 'bylex'"
  })
  void saysWhatNeedsRedis(String command, String problem) {
    String advice = "it needs Redis (start the node with --origin redis://...)";
    assertThat(call(client, command))
        .isEqualTo(error("ERR " + problem + " for the embedded origin: " + advice));
  }

  @Test
  void introducesItselfAsRedis7() {
    assertThat(Frames.texts(call(client, "HELLO 3")))
        .startsWith("server", "redis", "version", "7.2.0");
    assertThat(call(client, "CLIENT SETINFO LIB-NAME shop")).isEqualTo(OK);
  }

  @Test
  void needsSomeMemory() {
    assertThatThrownBy(() -> EmbeddedOrigin.start(vertx, 0))
        .hasMessage("maxBytes must be positive, but is 0");
  }

  private long usedBytes() {
    return Frames.info(client, "used_memory");
  }

  private static String[] numbered(String template, int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> template.replace("#", Integer.toString(i)))
        .toArray(String[]::new);
  }
}
