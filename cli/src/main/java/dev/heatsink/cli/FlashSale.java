package dev.heatsink.cli;

import static java.util.stream.Collectors.toCollection;

import io.lettuce.core.RedisClient;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletionStage;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A shop's traffic, sent by an ordinary Redis client that checks every page it gets. */
final class FlashSale implements AutoCloseable {
  static final int PRODUCTS = 20_000;
  static final int ON_SALE = 42;

  private static final int CONNECTIONS = 4;
  private static final int VISITORS_AT_ONCE = 128;

  /** The requests that a phase sent, and the commands that the origin ran meanwhile. */
  record Load(long requests, long originCommands) {}

  private final RedisClient client;
  private final RedisCommands<String, String> clerk;
  private final List<StatefulRedisConnection<String, String>> connections = new ArrayList<>();
  private final SplittableRandom random = new SplittableRandom(1);
  private long saleViews;

  FlashSale(int port) {
    client = RedisClient.create("redis://127.0.0.1:" + port);
    clerk = client.connect().sync();
    for (int i = 0; i < CONNECTIONS; i++) {
      connections.add(client.connect());
      connections.get(i).setAutoFlushCommands(false);
    }
  }

  void stockShelves() {
    RedisAsyncCommands<String, String> redis = connections.get(0).async();
    List<CompletionStage<?>> replies =
        each(PRODUCTS, product -> redis.hset("product:" + product, page(product)));
    awaitAll(replies);
  }

  /** Sends visitors for a while; {@code saleShare} of them want the product on sale. */
  Load run(Duration duration, double saleShare) {
    long commandsBefore = originCommands();
    long requests = 0;
    long end = System.nanoTime() + duration.toNanos();
    while (System.nanoTime() < end) {
      List<CompletionStage<?>> replies = new ArrayList<>();
      connections.forEach(connection -> replies.addAll(visit(connection.async(), saleShare)));
      awaitAll(replies);
      requests += replies.size();
    }
    return new Load(requests, originCommands() - commandsBefore);
  }

  long saleViewsAcknowledged() {
    return saleViews;
  }

  long saleViewsStored() {
    return Long.parseLong(clerk.get("views:" + ON_SALE));
  }

  @Override
  public void close() {
    client.shutdown();
  }

  /** Each visitor reads a product's page; those of the sale are also counted. */
  private List<CompletionStage<?>> visit(RedisAsyncCommands<String, String> redis, double share) {
    int[] products = new int[VISITORS_AT_ONCE];
    Arrays.setAll(products, i -> random.nextDouble() < share ? ON_SALE : random.nextInt(PRODUCTS));
    List<CompletionStage<?>> replies = each(products.length, i -> readPage(redis, products[i]));
    int views = (int) Arrays.stream(products).filter(product -> product == ON_SALE).count();
    replies.addAll(each(views, i -> redis.incr("views:" + ON_SALE)));
    saleViews += views;
    return replies;
  }

  private static CompletionStage<?> readPage(RedisAsyncCommands<String, String> redis, int id) {
    return redis
        .hgetall("product:" + id)
        .thenAccept(
            got -> {
              if (!got.equals(page(id))) {
                throw new IllegalStateException("product " + id + " came back as " + got);
              }
            });
  }

  private static Map<String, String> page(int product) {
    return Map.of("name", "Product " + product, "price", Integer.toString(5 + product % 95));
  }

  private static List<CompletionStage<?>> each(int count, IntFunction<CompletionStage<?>> send) {
    return IntStream.range(0, count).mapToObj(send).collect(toCollection(ArrayList::new));
  }

  private void awaitAll(List<CompletionStage<?>> replies) {
    connections.forEach(StatefulRedisConnection::flushCommands);
    replies.forEach(reply -> reply.toCompletableFuture().join());
  }

  private long originCommands() {
    String name = "total_commands_processed:";
    String line = clerk.info().lines().filter(l -> l.startsWith(name)).findFirst().orElseThrow();
    return Long.parseLong(line.substring(name.length()));
  }
}
