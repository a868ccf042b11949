package dev.heatsink.client;

import static dev.heatsink.core.link.Checks.require;

import dev.heatsink.core.resp.Resp;
import java.time.Duration;
import java.util.Objects;

/** Puts a client's parts together, and runs their timers. */
final class TierClient implements Heatsink {
  private static final long TIMEOUT_CHECK_MILLIS = 50;

  private final Duration timeout;
  private final Engine engine;
  private final Meters meters;
  private final Routes routes;
  private final Router router;
  private final NearCache near;
  private final Store store;
  private final Loads loads;
  private final Numbers numbers;
  private final TierRateLimiter.Spent spent = new TierRateLimiter.Spent();

  private TierClient(Builder options) {
    timeout = options.timeout;
    meters = new Meters(options.registry);
    engine = new Engine(options.maxPending);
    routes = new Routes(options.seeds.addresses(), options.followRing);
    router = new Router(options, engine.loop(), routes, meters);
    near = new NearCache(options.nearCacheBytes, System::nanoTime);
    store = new Store(routes, router, near);
    loads = new Loads(engine, router, near);
    Expiries expiries = new Expiries(engine, router);
    Sums sums = new Sums(engine, router, near, expiries, meters);
    numbers = new Numbers(engine, router, near, sums, expiries);
  }

  static Heatsink connect(Builder options) {
    TierClient client = new TierClient(options);
    try {
      client.start(options.waitForNode);
      return client;
    } catch (RuntimeException failure) {
      client.close();
      throw failure;
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // without a node, the polls go on trying
  private void start(boolean waitForNode) {
    meters.gauge("pending", engine::pending);
    meters.gauge("near.bytes", near::bytes);
    meters.gauge("nodes.connected", () -> routes.summary().connectedNodes());
    RingWatch watch = new RingWatch(routes, router);
    engine.every(RingWatch.POLL_MILLIS, watch::poll);
    engine.every(TIMEOUT_CHECK_MILLIS, router::checkTimeouts);
    engine.every(NearCache.PERIOD_MILLIS, near::sweep);
    engine.every(NearCache.PERIOD_MILLIS, numbers.sums()::sweep);
    engine.every(Expiries.CHECK_MILLIS, numbers.expiries()::sweep);
    Op<Boolean, Void> start = Op.<Boolean>of(watch::start).weightless();
    if (waitForNode) {
      engine.await(start);
    } else {
      engine.async(start);
    }
  }

  @Override
  public <V> Cache.Builder<V> cache(String prefix, Codec<V> codec) {
    return new Cache.Builder<>(
        Objects.requireNonNull(prefix),
        Objects.requireNonNull(codec),
        options -> new TierCache<>(options, engine, store, loads, near, meters));
  }

  @Override
  public Counter counter(String key) {
    return new TierCounter(numbers, Wire.of(key), 0);
  }

  @Override
  public Counter counter(String key, Duration ttl) {
    return new TierCounter(numbers, Wire.of(key), Arguments.millis(ttl, "ttl"));
  }

  @Override
  public Counters counters(String key) {
    return new TierCounters(numbers, Wire.of(key));
  }

  @Override
  public Leaderboard leaderboard(String key) {
    return new TierLeaderboard(numbers, Wire.of(key));
  }

  @Override
  public RateLimiter rateLimiter(String key, long limit, Duration window) {
    require(limit > 0, "the limit must be positive");
    long millis = Arguments.millis(window, "window");
    return new TierRateLimiter(numbers, spent, Wire.of(key), limit, millis);
  }

  @Override
  public Health health() {
    String problem = null;
    try {
      Request ping = Request.toAnyNode(Resp.command("PING"));
      engine.await(Op.of(() -> router.send(ping)));
    } catch (HeatsinkException failure) {
      String message = String.valueOf(failure.getMessage());
      problem = message.startsWith("NOPERM") ? null : message; // only the origin says that
    }
    Health known = routes.summary();
    return new Health(known.nodes(), known.connectedNodes(), known.ringVersion(), problem);
  }

  @Override
  public void close() {
    engine.close(
        timeout,
        () -> {
          router.close();
          loads.close();
          near.close();
        });
    meters.close();
  }
}
