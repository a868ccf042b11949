package dev.heatsink.bench.sdk;

import dev.heatsink.bench.testbed.Nodes;
import dev.heatsink.client.Counter;
import dev.heatsink.client.Heatsink;
import dev.heatsink.testkit.RedisCluster;
import dev.heatsink.testkit.RedisServer;
import io.lettuce.core.cluster.RedisClusterClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;

/** How evenly the adds to one counter fall on the three primaries of a Redis Cluster. */
final class SaltSpread {
  private static final int PRIMARIES = 3;
  private static final int NODES = 3;
  private static final int IN_FLIGHT = 64;
  private static final Duration TIME_TO_SALT = Duration.ofSeconds(15);
  private static final Duration ROUND = Duration.ofSeconds(1);
  private static final String COMMANDS = "total_commands_processed:";
  private static final String FIGURE = "Busiest of 3 primaries ÷ mean";

  private final RedisCluster cluster;
  private final int rounds;
  private final Results results;

  private SaltSpread(RedisCluster cluster, int rounds, Results results) {
    this.cluster = cluster;
    this.rounds = rounds;
    this.results = results;
  }

  static void measure(int rounds, Results results) {
    try (RedisCluster cluster = RedisCluster.start(PRIMARIES, 0)) {
      SaltSpread spread = new SaltSpread(cluster, rounds, results);
      spread.straight();
      spread.salted();
    }
  }

  private void straight() {
    try (RedisClusterClient lettuce = RedisClusterClient.create(cluster.uri());
        var redis = lettuce.connect()) {
      Window adds = new Window(IN_FLIGHT, () -> redis.async().incr("views:lettuce"));
      unevenness("Lettuce", adds);
      adds.checkTotal("Lettuce's counter", Long.parseLong(redis.sync().get("views:lettuce")));
    }
  }

  private void salted() {
    int seed = cluster.members().getFirst().port();
    try (Nodes nodes = new Nodes(seed, NODES);
        Heatsink heatsink = new Servers(seed, nodes.get(0).port()).heatsink()) {
      Counter counter = heatsink.counter("views:sdk");
      Window adds = new Window(IN_FLIGHT, () -> counter.addAsync(1));
      adds.run(TIME_TO_SALT);
      Rounds unevenness = unevenness("Heatsink", adds);
      adds.checkTotal("the SDK's counter", counter.get());
      results.judge(FIGURE, unevenness, "at most 1.3", ratio -> ratio <= 1.3);
    }
  }

  private Rounds unevenness(String client, Window adds) {
    List<Double> ratios = new ArrayList<>();
    long addsBefore = adds.acknowledged();
    long[] first = commands();
    for (int round = 0; round < rounds; round++) {
      long[] before = commands();
      adds.run(ROUND);
      LongSummaryStatistics load = Arrays.stream(commandsSince(before)).summaryStatistics();
      ratios.add(load.getMax() / load.getAverage());
    }
    String counts = Arrays.toString(commandsSince(first));
    String remark = (adds.acknowledged() - addsBefore) + " adds; commands " + counts;
    results.add(FIGURE, client, new Rounds(ratios), remark);
    return new Rounds(ratios);
  }

  private long[] commandsSince(long[] before) {
    long[] after = commands();
    return IntStream.range(0, PRIMARIES).mapToLong(i -> after[i] - before[i]).toArray();
  }

  private long[] commands() {
    return cluster.members().stream().mapToLong(this::commands).toArray();
  }

  private long commands(RedisServer primary) {
    return cluster
        .call(primary, "INFO", "stats")
        .lines()
        .filter(line -> line.startsWith(COMMANDS))
        .mapToLong(line -> Long.parseLong(line.substring(COMMANDS.length())))
        .findFirst()
        .orElseThrow();
  }
}
