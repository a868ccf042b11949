package dev.heatsink.bench;

import static dev.heatsink.bench.load.Shape.multiplexed;
import static dev.heatsink.bench.load.Shape.pipelined;
import static dev.heatsink.bench.load.Workload.Operation.GET;
import static dev.heatsink.bench.load.Workload.Operation.HGETALL;
import static dev.heatsink.bench.load.Workload.Operation.INCR;
import static dev.heatsink.bench.load.Workload.Operation.INCR_EXPIRE;
import static dev.heatsink.bench.load.Workload.Operation.SET;
import static dev.heatsink.bench.load.Workload.Operation.ZRANGE;
import static dev.heatsink.bench.report.Target.NONE;
import static dev.heatsink.bench.report.Target.atLeast;
import static dev.heatsink.bench.report.Target.atMost;
import static dev.heatsink.bench.testbed.Server.PLAIN;
import static dev.heatsink.bench.testbed.Server.REDIS;
import static dev.heatsink.bench.testbed.Server.TWEMPROXY;

import dev.heatsink.bench.load.Broadcast;
import dev.heatsink.bench.load.Bundle;
import dev.heatsink.bench.load.Keys;
import dev.heatsink.bench.load.Mix;
import dev.heatsink.bench.load.Shape;
import dev.heatsink.bench.load.Work;
import dev.heatsink.bench.load.Workload;
import dev.heatsink.bench.report.Target;
import dev.heatsink.bench.testbed.Server;
import dev.heatsink.bench.trace.Replay;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Every row of the benchmark, with its target. Iterates over their names, for {@code --help}. */
final class Rows implements Iterable<String> {
  private static final String HOT_AND_COLD = "Hot and cold keys";
  private static final String MIXES = "Mixes and traces";
  private static final String SIZES = "Sizes and other commands";
  private static final String SETUPS = "Other settings";

  private static final Keys HOT = new Keys("hot", 1_000, 1.2, 100);
  private static final Keys COLD = new Keys("cold", 100_000, 0, 100);
  private static final Keys SKEWED = new Keys("skewed", 100_000, 1.2, 100);
  private static final Keys MILLION = new Keys("million", 1_000_000, 0, 100);
  private static final Keys BULKY = new Keys("bulky", 200, 0, 512 * 1024);
  private static final Keys HASHES = new Keys("hash", 100, 1.2, 16);
  private static final Keys BOARDS = new Keys("board", 100, 1.2, 16);
  private static final Keys COUNTER = new Keys("counter", 1, 0, 0);
  private static final Keys LIMITER = new Keys("limiter", 1, 0, 0);

  /** The most that the values of one row add up to. */
  private static final int DATA_BYTES = 64_000_000;

  private static final Shape LONE = pipelined(1, 1);
  private static final Shape DEPTH_1 = pipelined(50, 1);
  private static final Shape DEPTH_4 = pipelined(50, 4);
  private static final Shape DEPTH_32 = pipelined(50, 32);
  private static final Shape DEPTH_64 = pipelined(50, 64);

  private static final Work HOT_GET = new Workload(GET, HOT, DEPTH_64);
  private static final Work SINGLE_HOT_GET = new Workload(GET, HOT, DEPTH_1);
  private static final Work COLD_GET = new Workload(GET, COLD, DEPTH_32);
  private static final Work BACKGROUND = new Workload(GET, COLD, multiplexed(4, 16));

  private static final Target LEVEL = atLeast(1);
  private static final Target NO_AMPLIFICATION = atMost(105);

  /** Returns the rows in the order of the page, with one for each trace that only reads. */
  static List<Row> all(List<Replay> traces) {
    return Stream.of(hotAndCold(), mixes(), traces(traces), sizes(), relief(), times(), setups())
        .<Row>flatMap(rows -> rows)
        .toList();
  }

  /** Returns the rows whose names fit these patterns, in which a star stands for anything. */
  static List<Row> named(List<Row> rows, List<String> patterns) {
    for (String pattern : patterns) {
      if (rows.stream().noneMatch(row -> fits(row, pattern))) {
        throw new IllegalArgumentException(
            "there is no row '%s'; the rows are %s"
                .formatted(pattern, String.join(", ", names(rows))));
      }
    }
    return rows.stream().filter(row -> patterns.stream().anyMatch(one -> fits(row, one))).toList();
  }

  private static boolean fits(Row row, String pattern) {
    return row.name().matches(Pattern.quote(pattern).replace("*", "\\E.*\\Q"));
  }

  private static Stream<Row> hotAndCold() {
    return Stream.of(
        basic("hot-get", HOT_GET).against(REDIS, atLeast(2.5)).withOrigin(atMost(5)),
        basic("hot-get-resp3", new Workload(GET, HOT, DEPTH_64.inResp3())).against(REDIS, NONE),
        basic("hot-incr", new Workload(INCR, COUNTER, DEPTH_64))
            .against(REDIS, atLeast(2))
            .withOrigin(atMost(5)),
        basic("hot-hgetall", new Workload(HGETALL, HASHES, DEPTH_32)).against(REDIS, atLeast(5)),
        basic("hot-zrange", new Workload(ZRANGE, BOARDS, DEPTH_32)).against(REDIS, atLeast(5)),
        basic("cold-get", COLD_GET).against(TWEMPROXY, atLeast(3)),
        basic("cold-set", new Workload(SET, COLD, DEPTH_32)).against(TWEMPROXY, atLeast(3)),
        basic("unpipelined", SINGLE_HOT_GET).against(TWEMPROXY, atLeast(1.3)).against(REDIS, NONE),
        basic("unpipelined-stale", SINGLE_HOT_GET).on(Server.STALE).against(REDIS, LEVEL));
  }

  private static Throughput basic(String name, Work work) {
    return new Throughput(HOT_AND_COLD, name, work);
  }

  /** The figures are from Yang, Yue and Rashmi, OSDI 2020. */
  private static Stream<Row> mixes() {
    return Stream.of(
        new Throughput(MIXES, "mix", mix(64)).against(TWEMPROXY, LEVEL).withOrigin(atMost(50)),
        real("twitter-1", new Mix(twitter(2.68, 80, 267), DEPTH_32, 240, 1, 0, 0)),
        real("twitter-52", new Mix(twitter(1.21, 20, 273), DEPTH_32, 86_400, 6, 0, 0)),
        real("twitter-8", new Mix(twitter(1.74, 23, 9_497), DEPTH_32, 1_380, 50, 0, 0)),
        real("twitter-12", new Mix(twitter(0.30, 44, 1_030), DEPTH_32, 300, 80, 0, 0)),
        real("twitter-23", new Mix(twitter(0.27, 35, 224), DEPTH_32, 120, 31, 30, 2)),
        real("twitter-50", new Mix(twitter(1.28, 18, 67_485), DEPTH_32, 900, 48, 0, 0)));
  }

  private static Stream<Row> traces(List<Replay> traces) {
    return traces.stream()
        .flatMap(trace -> {
          String name = "trace-" + trace.file().getFileName().toString().split("\\.", 2)[0];
          return trace.repeated(DEPTH_32).map(work -> real(name, work)).stream();
        });
  }

  private static Row real(String name, Work work) {
    return new Throughput(MIXES, name, work)
        .against(TWEMPROXY, atLeast(2))
        .withOrigin(NO_AMPLIFICATION);
  }

  private static Keys twitter(double skew, int keyBytes, int valueBytes) {
    int count = keysOfSize(valueBytes);
    return new Keys("t".repeat(keyBytes - (":" + (count - 1)).length()), count, skew, valueBytes);
  }

  private static int keysOfSize(int valueBytes) {
    return Math.min(COLD.count(), DATA_BYTES / valueBytes);
  }

  private static Work mix(int inFlight) {
    return new Mix(SKEWED, multiplexed(4, inFlight), 0, 5, 0, 0);
  }

  private static Stream<Row> sizes() {
    return Stream.of(
        proxied("get-10b", sized(GET, 10, DEPTH_32)),
        proxied("get-1kb", sized(GET, 1_000, DEPTH_32)),
        proxied("get-10kb", sized(GET, 10_000, DEPTH_4)),
        proxied("get-100kb", sized(GET, 100_000, DEPTH_1)),
        proxied("get-1mb", sized(GET, 1_000_000, pipelined(8, 1))),
        proxied("set-10kb", sized(SET, 10_000, DEPTH_4)),
        proxied("set-100kb", sized(SET, 100_000, DEPTH_1)),
        proxied("set-1mb", sized(SET, 1_000_000, pipelined(8, 1))),
        proxied("mget-100", new Bundle(Bundle.Kind.MGET, 100, COLD, DEPTH_1)),
        proxied("mget-1000", new Bundle(Bundle.Kind.MGET, 1_000, COLD, DEPTH_1)),
        proxied("script-1", new Bundle(Bundle.Kind.SCRIPT, 1, COLD, DEPTH_32)),
        proxied("script-10", new Bundle(Bundle.Kind.SCRIPT, 10, COLD, DEPTH_32)),
        unproxied("transaction-5", new Bundle(Bundle.Kind.TRANSACTION, 5, COLD, DEPTH_1)),
        unproxied("transaction-50", new Bundle(Bundle.Kind.TRANSACTION, 50, COLD, DEPTH_1)),
        unproxied("publish-5", new Broadcast(5, pipelined(4, 32))),
        unproxied("publish-50", new Broadcast(50, pipelined(4, 32))));
  }

  private static Work sized(Workload.Operation operation, int valueBytes, Shape shape) {
    Keys keys = new Keys("sized" + valueBytes, keysOfSize(valueBytes), 0, valueBytes);
    return new Workload(operation, keys, shape);
  }

  private static Row proxied(String name, Work work) {
    return new Throughput(SIZES, name, work).against(TWEMPROXY, LEVEL);
  }

  /** Work that twemproxy refuses. */
  private static Row unproxied(String name, Work work) {
    return new Throughput(SIZES, name, work).against(REDIS, NONE);
  }

  private static Stream<Row> relief() {
    return Stream.of(
        basic("origin-incr-expire", new Workload(INCR_EXPIRE, LIMITER, DEPTH_64)),
        basic("origin-mix-16", mix(16)).withOrigin(atMost(50)),
        basic("origin-mix-256", mix(256)).withOrigin(atMost(50)),
        basic("origin-uniform", new Workload(GET, MILLION, DEPTH_32)).withOrigin(NO_AMPLIFICATION));
  }

  private static Stream<Row> times() {
    return Stream.of(
        new Latency("latency-hot", SINGLE_HOT_GET),
        new Latency("latency-cold", new Workload(GET, COLD, DEPTH_1)),
        new Latency("latency-lone", new Workload(GET, HOT, LONE)),
        new TurningHot("turns-hot", BACKGROUND, LONE, atMost(20), atMost(100)),
        new TurningHot("turns-hot-burst", BACKGROUND, DEPTH_64, atMost(20), atMost(100)));
  }

  private static Stream<Row> setups() {
    return Stream.of(
        setup("heap-hot", HOT_GET, Server.SMALL_HEAP).against(PLAIN, atLeast(0.9)),
        setup("heap-cold", COLD_GET, Server.SMALL_HEAP).against(PLAIN, atLeast(0.9)),
        new CopyMemory("heap-copies", new Workload(GET, BULKY, pipelined(8, 1))),
        setup("two-loops-hot", HOT_GET, Server.TWO_LOOPS).against(PLAIN, NONE),
        setup("two-loops-cold", COLD_GET, Server.TWO_LOOPS).against(PLAIN, NONE),
        setup("tls-hot", HOT_GET, Server.WITH_TLS).against(Server.REDIS_WITH_TLS, NONE),
        routed("cluster-port-hot", HOT_GET, Server.CLUSTER_PORT),
        routed("named-origins-hot", HOT_GET, Server.NAMED_ORIGINS),
        routed("named-origins-cold", COLD_GET, Server.NAMED_ORIGINS),
        routed("cluster-hot", HOT_GET, Server.ON_CLUSTER),
        routed("cluster-cold", COLD_GET, Server.ON_CLUSTER),
        new FlashCrowd("flash-crowd"),
        new StartUp("start-up"));
  }

  private static Throughput setup(String name, Work work, Server node) {
    return new Throughput(SETUPS, name, work).on(node);
  }

  private static Row routed(String name, Work work, Server node) {
    return setup(name, work, node).against(TWEMPROXY, LEVEL);
  }

  private static List<String> names(List<Row> rows) {
    return rows.stream().map(Row::name).toList();
  }

  @Override
  public Iterator<String> iterator() {
    return names(all(List.of())).iterator();
  }
}
