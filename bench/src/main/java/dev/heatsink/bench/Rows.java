package dev.heatsink.bench;

import static dev.heatsink.bench.Target.NONE;
import static dev.heatsink.bench.Target.atLeast;
import static dev.heatsink.bench.Target.atMost;
import static dev.heatsink.bench.load.Shape.multiplexed;
import static dev.heatsink.bench.load.Shape.pipelined;
import static dev.heatsink.bench.load.Workload.Operation.GET;
import static dev.heatsink.bench.load.Workload.Operation.HGETALL;
import static dev.heatsink.bench.load.Workload.Operation.INCR;
import static dev.heatsink.bench.load.Workload.Operation.INCR_EXPIRE;
import static dev.heatsink.bench.load.Workload.Operation.MIX;
import static dev.heatsink.bench.load.Workload.Operation.SET;
import static dev.heatsink.bench.testbed.Server.REDIS;
import static dev.heatsink.bench.testbed.Server.TWEMPROXY;

import dev.heatsink.bench.load.Keys;
import dev.heatsink.bench.load.Shape;
import dev.heatsink.bench.load.Workload;
import java.util.Iterator;
import java.util.List;

/** Every row of the benchmark, with its target. Iterates over their names, for {@code --help}. */
final class Rows implements Iterable<String> {
  private static final Keys HOT = new Keys("hot", 1_000, 1.2, 100);
  private static final Keys COLD = new Keys("cold", 100_000, 0, 100);
  private static final Keys SKEWED = new Keys("skewed", 100_000, 1.2, 100);
  private static final Keys MILLION = new Keys("million", 1_000_000, 0, 100);
  private static final Keys LARGE = new Keys("large", 10_000, 0, 16 * 1024);
  private static final Keys HASHES = new Keys("hash", 100, 1.2, 16);
  private static final Keys COUNTER = new Keys("counter", 1, 0, 0);
  private static final Keys LIMITER = new Keys("limiter", 1, 0, 0);

  private static final Shape DEPTH_1 = pipelined(50, 1);
  private static final Shape DEPTH_32 = pipelined(50, 32);
  private static final Shape DEPTH_64 = pipelined(50, 64);

  private static final Workload HOT_GET = new Workload(GET, HOT, DEPTH_64);
  private static final Workload HOT_INCR = new Workload(INCR, COUNTER, DEPTH_64);
  private static final Workload BACKGROUND = new Workload(GET, COLD, multiplexed(4, 16));

  static final List<Row> ALL =
      List.of(
          new Throughput("hot-get", HOT_GET, atLeast(2), REDIS),
          new Throughput(
              "cold-get", new Workload(GET, COLD, DEPTH_32), atLeast(2), TWEMPROXY, REDIS),
          new Throughput("cold-set", new Workload(SET, COLD, DEPTH_32), atLeast(2), TWEMPROXY),
          new Throughput("hot-incr", HOT_INCR, NONE, REDIS),
          new Throughput("hot-get-depth-1", new Workload(GET, HOT, DEPTH_1), NONE, REDIS),
          new Throughput("hot-get-resp3", new Workload(GET, HOT, DEPTH_64.inResp3()), NONE, REDIS),
          new Throughput("hot-hgetall", new Workload(HGETALL, HASHES, DEPTH_32), NONE, REDIS),
          new Throughput("mix", mix(64), NONE, TWEMPROXY),
          new Throughput(
              "cold-get-16k", new Workload(GET, LARGE, pipelined(50, 4)), NONE, TWEMPROXY),
          new Relief("origin-hot-get", HOT_GET, atMost(5)),
          new Relief("origin-hot-incr", HOT_INCR, atMost(5)),
          new Relief("origin-incr-expire", new Workload(INCR_EXPIRE, LIMITER, DEPTH_64), NONE),
          new Relief("origin-mix-16", mix(16), atMost(50)),
          new Relief("origin-mix-64", mix(64), atMost(50)),
          new Relief("origin-mix-256", mix(256), atMost(50)),
          new Relief("origin-uniform", new Workload(GET, MILLION, DEPTH_32), atMost(105)),
          new TurningHot("turns-hot", BACKGROUND, pipelined(1, 1), atMost(20), atMost(100)),
          new TurningHot("turns-hot-burst", BACKGROUND, DEPTH_64, atMost(20), atMost(100)));

  private static Workload mix(int inFlight) {
    return new Workload(MIX, SKEWED, multiplexed(4, inFlight));
  }

  /** Returns the rows with these names, in the order of {@link #ALL}. */
  static List<Row> named(List<String> names) {
    for (String name : names) {
      if (!names().contains(name)) {
        throw new IllegalArgumentException(
            "there is no row '" + name + "'; the rows are " + String.join(", ", names()));
      }
    }
    return ALL.stream().filter(row -> names.contains(row.name())).toList();
  }

  private static List<String> names() {
    return ALL.stream().map(Row::name).toList();
  }

  @Override
  public Iterator<String> iterator() {
    return names().iterator();
  }
}
