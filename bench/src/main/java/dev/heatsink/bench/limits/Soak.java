package dev.heatsink.bench.limits;

import dev.heatsink.testkit.FaultProxy;
import dev.heatsink.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Repeats {@link SoakTraffic} on a node that tracks every Netty buffer. Netty reports a buffer that
 * was lost; one that is kept for ever shows as growing memory.
 */
final class Soak implements AutoCloseable {
  private static final int HEAP_MEBIBYTES = 256;
  private static final int STAGES = 10;

  /** The first stages fill the pools and load the classes. */
  private static final int WARM_STAGES = 2;

  /** After each round it rests this many times as long, to take about a tenth of a core. */
  private static final int REST = 9;

  private static final List<String> PATHS =
      List.of("copy_hits", "copy_fills", "invalidations", "combined_writes", "links_lost");

  private final RedisServer redis = RedisServer.start("--hz", "100");
  private final FaultProxy proxy = FaultProxy.to(redis.port());
  final CappedNode node =
      new CappedNode(
          proxy.uri(), HEAP_MEBIBYTES, List.of("-Dio.netty.leakDetection.level=paranoid"));
  private final SoakTraffic traffic = new SoakTraffic(node.port(), redis, proxy);
  private final Consumer<String> progress;
  private long rounds;

  Soak(Consumer<String> progress) {
    this.progress = progress;
  }

  /** Returns what it saw, or fails. */
  String run(Duration length) {
    Duration stage = length.dividedBy(STAGES);
    Memory warm = runStage(stage.multipliedBy(WARM_STAGES));
    Memory last = warm;
    for (int i = WARM_STAGES; i < STAGES; i++) {
      last = runStage(stage);
    }
    runStage(Duration.ZERO); // Netty reports a collected buffer only when it tracks another
    for (String path : PATHS) {
      Verdict.require(node.metric(path + "_total") > 0, "the traffic caused no " + path);
    }
    return "%,d rounds, %,d requests, %,d lost links, no leak; %s"
        .formatted(
            rounds,
            node.metric("requests_total"),
            node.metric("links_lost_total"),
            last.requireFlatSince(warm));
  }

  /** Runs at least one round, and then has the node collect its garbage. */
  Memory runStage(Duration length) {
    long end = System.nanoTime() + length.toNanos();
    do {
      long start = System.nanoTime();
      traffic.round(rounds++);
      long now = System.nanoTime();
      LockSupport.parkNanos(Math.min(REST * (now - start), end - now));
    } while (System.nanoTime() - end < 0);
    Memory memory = node.memory();
    node.requireSound();
    progress.accept("After " + rounds + " rounds: " + memory);
    return memory;
  }

  @Override
  public void close() {
    try (redis;
        proxy;
        node) {
      traffic.close();
    }
  }
}
