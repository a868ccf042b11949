package dev.heatsink.node;

import static dev.heatsink.node.Front.COMBINED_WRITES;
import static dev.heatsink.node.Front.COPY_HITS;
import static dev.heatsink.node.Wire.eventually;
import static dev.heatsink.node.Wire.inParallel;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.KeyValue;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.ScoredValue;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.redisson.Redisson;
import org.redisson.api.RBucket;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;
import redis.clients.jedis.AbstractPipeline;
import redis.clients.jedis.AbstractTransaction;
import redis.clients.jedis.Response;
import redis.clients.jedis.resps.Tuple;

/** Client libraries and Redis's own programs, told nothing but the node's port. */
class RealClientsIntegrationTest {
  private static final String HOST = "127.0.0.1";
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  @AutoClose private static final Rig RIG = Rig.start();

  @TempDir private Path directory;

  @BeforeEach
  void startEmpty() {
    RIG.onOrigin("FLUSHALL", "SET hot v");
  }

  @Test
  void jedis() {
    try (var jedis = redis.clients.jedis.RedisClient.create(HOST, RIG.node.port())) {
      jedis.hset("hash", Map.of("a", "1", "b", "2"));
      jedis.zadd("ranks", 1.5, "a");
      RIG.copy(() -> assertThat(jedis.get("hot")).isEqualTo("v"));
      assertThat(jedis.hgetAll("hash")).isEqualTo(Map.of("a", "1", "b", "2"));
      assertThat(jedis.zrangeWithScores("ranks", 0, -1)).containsExactly(new Tuple("a", 1.5));

      try (AbstractPipeline pipeline = jedis.pipelined()) {
        pipeline.set("hot", "changed");
        Response<String> read = pipeline.get("hot");
        pipeline.sync();
        assertThat(read.get()).isEqualTo("changed");
      }
      try (AbstractTransaction transaction = jedis.multi()) {
        transaction.incr("n");
        transaction.rpush("jobs", "a");
        assertThat(transaction.exec()).containsExactly(1L, 1L);
      }
      assertThat(jedis.blpop(1, "jobs")).containsExactly("jobs", "a");
      assertThat(jedis.eval("return ARGV[1]", 0, "echo")).isEqualTo("echo");
    }
  }

  @Test
  void lettuceWithThreadsThatShareAConnection() {
    try (RedisClient lettuce = RedisClient.create("redis://" + HOST + ":" + RIG.node.port());
        StatefulRedisConnection<String, String> connection = lettuce.connect();
        StatefulRedisPubSubConnection<String, String> subscriber = lettuce.connectPubSub()) {
      RedisCommands<String, String> redis = connection.sync();
      RIG.copy(() -> assertThat(redis.get("hot")).isEqualTo("v"));
      inParallel(
          4,
          () -> {
            for (int i = 0; i < 200; i++) {
              RedisFuture<Long> count = connection.async().incr("n");
              RedisFuture<String> hot = connection.async().get("hot");
              long read = Long.parseLong(redis.get("n"));
              assertThat(count.toCompletableFuture().join()).isLessThanOrEqualTo(read);
              assertThat(hot.toCompletableFuture().join()).isEqualTo("v");
            }
            return null;
          });
      assertThat(redis.mget("n", "absent"))
          .containsExactly(KeyValue.just("n", "800"), KeyValue.empty("absent"));

      redis.multi();
      redis.zadd("ranks", 1.5, "a");
      redis.zpopmin("ranks");
      assertThat(redis.exec()).containsExactly(1L, ScoredValue.just(1.5, "a"));

      CompletableFuture<String> heard = new CompletableFuture<>();
      subscriber.addListener(
          new RedisPubSubAdapter<>() {
            @Override
            public void message(String channel, String message) {
              heard.complete(message);
            }
          });
      subscriber.sync().subscribe("news");
      redis.publish("news", "hello");
      assertThat(heard).succeedsWithin(PATIENCE).isEqualTo("hello");
    }
  }

  @Test
  void redissonWithAContendedLock() {
    Config config = new Config().setCodec(StringCodec.INSTANCE);
    config.useSingleServer().setAddress("redis://" + HOST + ":" + RIG.node.port());
    RedissonClient redisson = Redisson.create(config);
    try {
      RIG.copy(() -> assertThat(redisson.getBucket("hot").get()).isEqualTo("v"));
      redisson.getMap("map").put("a", "1");
      assertThat(redisson.getMap("map").readAllMap()).isEqualTo(Map.of("a", "1"));

      RLock lock = redisson.getLock("lock");
      RBucket<String> guarded = redisson.getBucket("guarded");
      guarded.set("");
      lock.lock();
      CompletableFuture<?> contenders =
          Wire.inBackground(() -> inParallel(3, () -> appendUnderLock(lock, guarded, 20)));
      // A contender that finds the lock taken subscribes to hear of its release.
      eventually().until(() -> RIG.askOrigin("PUBSUB CHANNELS").contains("lock"));
      assertThat(guarded.get()).isEmpty();
      lock.unlock();

      assertThat(contenders).succeedsWithin(PATIENCE);
      assertThat(guarded.get()).hasSize(60);
    } finally {
      redisson.shutdown(0, PATIENCE.toSeconds(), SECONDS);
    }
  }

  @Test
  void redisCli() throws Exception {
    long hits = RIG.metric(COPY_HITS);
    assertThat(run("", "redis-cli", "-r 30 GET hot")).isEqualTo("v\n".repeat(30));
    assertThat(RIG.metric(COPY_HITS)).isGreaterThan(hits);
    assertThat(run("MULTI\nHSET h f v\nEXEC\nHGETALL h\n", "redis-cli", "-3 -n 1"))
        .isEqualTo("OK\nQUEUED\n1\nf v\n");
    assertThat(run(Wire.frames("INCR n").repeat(1000), "redis-cli", "--pipe"))
        .contains("errors: 0, replies: 1000");
    assertThat(run("", "redis-cli", "--scan").lines()).containsExactlyInAnyOrder("hot", "n");
  }

  @Test
  void redisBenchmark() throws Exception {
    long combined = RIG.metric(COMBINED_WRITES);

    String report = run("", "redis-benchmark", "-n 400 -c 5 -P 8 --csv");

    assertThat(report)
        .contains("\"PING_INLINE\"", "\"GET\"", "\"LRANGE_600", "\"MSET")
        .doesNotContain("WARNING", "Error");
    // The program may send a last pipeline on each connection after it has counted enough.
    assertThat(Wire.number(RIG.askOrigin("GET counter:__rand_int__"))).isBetween(400L, 440L);
    assertThat(RIG.metric(COMBINED_WRITES)).isGreaterThan(combined);
  }

  private static Void appendUnderLock(RLock lock, RBucket<String> guarded, int times) {
    for (int i = 0; i < times; i++) {
      lock.lock();
      try {
        guarded.set(guarded.get() + "x");
      } finally {
        lock.unlock();
      }
    }
    return null;
  }

  /** Runs a program against the node, expects it to succeed, and returns what it printed. */
  private String run(String input, String program, String options)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(List.of(program, "-h", HOST, "-p", "" + RIG.node.port()));
    command.addAll(Wire.words(options));
    Path output = directory.resolve("output");
    Process process =
        new ProcessBuilder(command)
            .redirectInput(Files.writeString(directory.resolve("input"), input).toFile())
            .redirectOutput(output.toFile())
            .redirectErrorStream(true)
            .start();
    try {
      assertThat(process.waitFor(60, SECONDS)).as("%s ends", program).isTrue();
      assertThat(process.exitValue()).as(Files.readString(output)).isZero();
      return Files.readString(output);
    } finally {
      process.destroyForcibly();
    }
  }
}
