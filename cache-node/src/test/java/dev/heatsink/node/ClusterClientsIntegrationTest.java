package dev.heatsink.node;

import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.eventually;
import static dev.heatsink.node.Wire.number;
import static dev.heatsink.node.Wire.runInBackground;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RawClient;
import io.lettuce.core.cluster.RedisClusterClient;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisCluster;

/** Redis Cluster's clients, told nothing but the cluster port of a node that will leave. */
class ClusterClientsIntegrationTest {
  private static final String HOST = "127.0.0.1";
  private static final int KEYS = 40;

  @AutoClose private final Rig rig = Rig.start(settings -> settings.clusterPort(0));
  private final int seed = rig.node.clusterPort();
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private volatile boolean stopping;

  @AfterEach
  void closeClientsAndNodes() throws Exception {
    stopping = true;
    for (AutoCloseable resource : opened) {
      resource.close();
    }
  }

  @Test
  void theyFollowAJoinAndADrainWithoutAFailedOrRepeatedRequest() throws IOException {
    List<Counting> clients =
        List.of(
            new Counting("jedis", jedis()),
            new Counting("lettuce", lettuce()),
            new Counting("redisson", redisson()),
            new Counting("cli", redisCli()));
    clients.forEach(Counting::awaitWholePass);

    opened.addLast(rig.startAnotherNode(settings -> settings.clusterPort(0).threads(2)));
    try (RawClient probe = RawClient.connect(seed)) {
      // Which keys move depends on the nodes' ports, so a fair share is sure only among them all.
      eventually()
          .until(
              () ->
                  clients.stream().mapToInt(client -> client.movedKeys(probe)).summaryStatistics(),
              moved -> moved.getMin() > 0 && moved.getAverage() > KEYS / 4);
    }
    clients.forEach(Counting::awaitWholePass);

    rig.node.drain();
    clients.forEach(Counting::awaitWholePass);

    stopping = true;
    for (Counting client : clients) {
      client.loop.join();
      assertThat(number(rig.askOrigin("GET " + client.name + 0))).isEqualTo(client.passes);
    }
  }

  @SuppressWarnings("deprecation") // it is what applications use
  private ToLongFunction<String> jedis() {
    JedisCluster jedis = new JedisCluster(new HostAndPort(HOST, seed));
    opened.push(jedis);
    return jedis::incr;
  }

  private ToLongFunction<String> lettuce() {
    RedisClusterClient lettuce = RedisClusterClient.create("redis://" + HOST + ":" + seed);
    opened.push(lettuce);
    return lettuce.connect().sync()::incr;
  }

  private ToLongFunction<String> redisson() {
    Config config = new Config();
    config.useClusterServers().addNodeAddress("redis://" + HOST + ":" + seed);
    RedissonClient redisson = Redisson.create(config);
    opened.push(() -> redisson.shutdown(0, 20, SECONDS));
    return key -> redisson.getAtomicLong(key).incrementAndGet();
  }

  private ToLongFunction<String> redisCli() throws IOException {
    Process cli =
        new ProcessBuilder("redis-cli", "-c", "-h", HOST, "-p", "" + seed)
            .redirectErrorStream(true)
            .start();
    opened.push(cli::destroyForcibly);
    PrintWriter in = new PrintWriter(cli.outputWriter(US_ASCII), true);
    BufferedReader out = cli.inputReader(US_ASCII);
    return key -> {
      in.println("INCR " + key);
      return Long.parseLong(
          out.lines().filter(line -> !line.startsWith("-> Redirected")).findFirst().orElseThrow());
    };
  }

  /** Increments its own keys in turn, and fails unless each reply is the next number. */
  private final class Counting {
    final String name;
    final CompletableFuture<Void> loop;
    volatile long passes;

    Counting(String name, ToLongFunction<String> increment) {
      this.name = name;
      loop =
          runInBackground(() -> {
            for (long pass = 1; !stopping; passes = pass++) {
              for (int key = 0; key < KEYS; key++) {
                assertThat(increment.applyAsLong(name + key)).as(name).isEqualTo(pass);
              }
            }
          });
    }

    void awaitWholePass() {
      long wanted = passes + 2;
      eventually().alias(name).until(() -> passes >= wanted || loop.isDone());
      loop.getNow(null);
    }

    int movedKeys(RawClient node) {
      int moved = 0;
      for (int key = 0; key < KEYS; key++) {
        moved += call(node, "GET " + name + key).startsWith("-MOVED") ? 1 : 0;
      }
      return moved;
    }
  }
}
