package dev.heatsink.cli;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.heatsink.client.Cache;
import dev.heatsink.client.Codec;
import dev.heatsink.client.Counter;
import dev.heatsink.client.Heatsink;
import dev.heatsink.core.link.Failures;
import dev.heatsink.core.link.Futures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A shop's traffic, sent at a steady pace by SDK clients that check every page they get. One thread
 * sets the pace; the story's thread turns the traffic up and down.
 */
@SuppressWarnings("FutureReturnValueIgnored") // each call's outcome goes to the tallies
final class FlashSale implements AutoCloseable {
  static final int PRODUCTS = 2000;
  static final int CLIENTS = 12;

  private static final String ON_SALE = "42";
  private static final int CARTS = 200;
  private static final int BURSTS_PER_SECOND = 25;
  private static final int BROWSERS_PER_BURST = 40;
  private static final int BUYERS_PER_BURST = 4;
  private static final int MOST_CALLS_UNDER_WAY = 4000;

  /** Each client sums its waiting adds, so it takes many, adding often, to make a key write-hot. */
  private static final int LIKE_PERIOD_MILLIS = 4;

  /** Lets the keys go by themselves if the demo is killed. */
  private static final Duration TTL = Duration.ofHours(1);

  /** One instance of the shop's service. */
  private record Server(
      Heatsink client, Cache<String> products, Cache<String> carts, Counter likes) {}

  private final String prefix;
  private final List<Server> servers = new ArrayList<>();
  private final ScheduledExecutorService pace = Executors.newSingleThreadScheduledExecutor();
  private final SplittableRandom random = new SplittableRandom(1);
  private final Semaphore room = new Semaphore(MOST_CALLS_UNDER_WAY);
  private final AtomicLong pagesChecked = new AtomicLong();
  private final AtomicLong likesAcknowledged = new AtomicLong();
  private final AtomicLong likesSent = new AtomicLong();
  private int turn;
  private volatile int saleReadsPerSecond;
  private volatile boolean liking;
  private volatile @Nullable Throwable failure;

  FlashSale(Supplier<Heatsink> connect, String prefix) {
    this.prefix = prefix;
    while (servers.size() < CLIENTS) {
      Heatsink client = connect.get();
      servers.add(
          new Server(
              client,
              client.cache(prefix + "product:", Codec.string()).ttl(TTL).build(),
              client.cache(prefix + "cart:", Codec.string()).ttl(TTL).build(),
              client.counter(counterKey(), TTL)));
    }
  }

  String saleKey() {
    return prefix + "product:" + ON_SALE;
  }

  String counterKey() {
    return prefix + "likes:" + ON_SALE;
  }

  /** Stocks the shelves, and lets the visitors in. */
  void open() {
    forEach(PRODUCTS, (server, id) -> server.products.putAsync(id, page(id)));
    pace.scheduleWithFixedDelay(this::visit, 0, 1000 / BURSTS_PER_SECOND, MILLISECONDS);
  }

  void readSaleProduct(int timesPerSecond) {
    saleReadsPerSecond = timesPerSecond;
  }

  void startLiking() {
    liking = true;
    pace.execute(this::like);
  }

  /** Returns once every call so far has its outcome. */
  void stopLiking() {
    liking = false;
    CompletableFuture.runAsync(this::awaitCalls, pace).join();
  }

  long pagesChecked() {
    return pagesChecked.get();
  }

  /** Reads the counter, which must hold each like acknowledged so far, and none twice. */
  long checkedLikes() {
    long least = likesAcknowledged.get();
    long stored = servers.getFirst().likes.get();
    long most = likesSent.get();
    if (stored < least || stored > most) {
      throw new DemoFailure(
          "%s is %,d, but %,d adds were acknowledged and %,d sent"
              .formatted(counterKey(), stored, least, most));
    }
    return stored;
  }

  long likesAcknowledged() {
    return likesAcknowledged.get();
  }

  /** Throws if any call has failed, or a page was wrong. */
  void check() {
    Throwable seen = failure;
    if (seen != null) {
      throw failureOf(seen);
    }
  }

  /** Deletes the shop's keys by name, which spares a large origin a scan. */
  @Override
  public void close() {
    CompletableFuture.runAsync(pace::shutdownNow, pace).join();
    awaitCalls();
    try {
      forEach(PRODUCTS, (server, id) -> server.products.invalidateAsync(id));
      forEach(CARTS, (server, id) -> server.carts.invalidateAsync(id));
      servers.getFirst().likes.delete();
    } finally {
      servers.forEach(server -> server.client.close());
    }
  }

  private void visit() {
    Server server = servers.get(turn);
    turn = (turn + 1) % CLIENTS;
    for (int i = 0; i < BUYERS_PER_BURST; i++) {
      send(() -> server.carts.putAsync(anyOf(CARTS), anyOf(PRODUCTS)));
    }
    for (int i = 0; i < BROWSERS_PER_BURST; i++) {
      send(() -> readPage(server, anyOf(PRODUCTS)));
    }
    for (int i = 0; i < saleReadsPerSecond / BURSTS_PER_SECOND; i++) {
      send(() -> readPage(server, ON_SALE));
    }
  }

  private void like() {
    if (liking) {
      servers.forEach(server -> send(() -> addLike(server)));
      pace.schedule(this::like, LIKE_PERIOD_MILLIS, MILLISECONDS);
    }
  }

  private CompletableFuture<?> addLike(Server server) {
    likesSent.incrementAndGet();
    return server.likes.addAsync(1).thenRun(likesAcknowledged::incrementAndGet);
  }

  private CompletableFuture<?> readPage(Server server, String id) {
    return server
        .products
        .getAsync(id, missing -> completedFuture(page(missing)))
        .thenAccept(got -> {
          if (!page(id).equals(got)) {
            throw new DemoFailure("product " + id + " came back as " + got);
          }
          pagesChecked.incrementAndGet();
        });
  }

  /** A machine that falls behind gets fewer visitors, not a growing queue. */
  private void send(Supplier<CompletableFuture<?>> call) {
    if (room.tryAcquire()) {
      track(call.get());
    }
  }

  private void track(CompletableFuture<?> call) {
    call.whenComplete((_, problem) -> {
      if (problem != null) {
        failure = problem;
      }
      room.release();
    });
  }

  private void awaitCalls() {
    room.acquireUninterruptibly(MOST_CALLS_UNDER_WAY);
    room.release(MOST_CALLS_UNDER_WAY);
  }

  private void forEach(int count, BiFunction<Server, String, CompletableFuture<?>> call) {
    CompletableFuture<?> calls =
        Futures.allOf(
            IntStream.range(0, count)
                .mapToObj(id -> call.apply(servers.getFirst(), Integer.toString(id))));
    try {
      calls.join();
    } catch (CompletionException refused) {
      throw failureOf(refused);
    }
  }

  private static DemoFailure failureOf(Throwable cause) {
    return new DemoFailure(String.valueOf(Failures.unwrap(cause).getMessage()));
  }

  private String anyOf(int count) {
    return Integer.toString(random.nextInt(count));
  }

  private static String page(String id) {
    return "{\"id\":" + id + ",\"name\":\"Product " + id + "\",\"inStock\":true}";
  }
}
