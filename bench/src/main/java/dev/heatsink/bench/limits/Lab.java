package dev.heatsink.bench.limits;

import static org.awaitility.Awaitility.await;

import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;

/** A Redis, a capped node in front of it, and the clients of one trial at a time. */
final class Lab implements AutoCloseable {
  static final int MIB = 1 << 20;
  static final String OK = "+OK\r\n";
  static final String PONG = "+PONG\r\n";

  private static final int QUICK_HEAP_MEBIBYTES = 96;
  private static final String NO_LEAK_DETECTION = "-Dio.netty.leakDetection.level=disabled";

  final RedisServer redis = RedisServer.start();
  final CappedNode node;
  final int heapMebibytes;
  private final boolean quick;
  private final Queue<Runnable> closers = new ConcurrentLinkedQueue<>();

  private Lab(int heapMebibytes, boolean quick, List<String> jvmOptions) {
    this.heapMebibytes = heapMebibytes;
    this.quick = quick;
    node = new CappedNode(redis.uri(), heapMebibytes, jvmOptions);
  }

  static Lab full(Trial trial) {
    String delay = "-D" + NodeMain.OVERLOAD_MILLIS + "=" + trial.overloadDelay().toMillis();
    return new Lab(trial.heapMebibytes, false, List.of(NO_LEAK_DETECTION, delay));
  }

  /** Makes a lab for tests: a smaller heap, and trials to match. */
  static Lab quick() {
    return new Lab(
        QUICK_HEAP_MEBIBYTES, true, List.of(NO_LEAK_DETECTION, "-XX:TieredStopAtLevel=1"));
  }

  int scaled(int inFull, int inQuick) {
    return quick ? inQuick : inFull;
  }

  /** Returns what the node buffers for one client, each way. */
  int bytesPerClient() {
    return heapMebibytes / 8 * MIB;
  }

  RawClient connect() {
    RawClient client = RawClient.connect(node.port());
    closers.add(client::close);
    return client;
  }

  Crowd gather(int clients) {
    Crowd crowd = new Crowd(node.port(), clients);
    closers.add(crowd::close);
    return crowd;
  }

  String onOrigin(String... command) {
    try (RawClient direct = redis.connect()) {
      return direct.call(command);
    }
  }

  /** Returns how many clients the node has closed to stay within its memory. */
  long evictions() {
    return node.countInLog("Closing the connection");
  }

  /** Closes the clients so far, and waits until the node has only the bystander left. */
  void dismissClients() {
    closeClients();
    eventually("the node to let its clients go").until(() -> node.metric("connections") <= 1);
  }

  static ConditionFactory eventually(String what) {
    return await(what)
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(10))
        .atMost(Duration.ofSeconds(30));
  }

  static <T> CompletableFuture<T> inBackground(Supplier<T> task) {
    return CompletableFuture.supplyAsync(
        task,
        runnable -> {
          Thread thread = new Thread(runnable);
          thread.setDaemon(true);
          thread.start();
        });
  }

  static void inParallel(int threads, IntConsumer task) {
    IntStream.range(0, threads)
        .mapToObj(index ->
            inBackground(() -> {
              task.accept(index);
              return index;
            }))
        .toList()
        .forEach(CompletableFuture::join);
  }

  static String frame(String... command) {
    return RawClient.encode(List.of(command));
  }

  /** Returns a value in which a piece out of place would show. */
  static String value(int bytes) {
    StringBuilder value = new StringBuilder(bytes + Integer.SIZE);
    while (value.length() < bytes) {
      value.append(value.length()).append("\r\n");
    }
    return value.substring(0, bytes);
  }

  @Override
  public void close() {
    try (redis;
        node) {
      closeClients();
    }
  }

  private void closeClients() {
    for (Runnable closer = closers.poll(); closer != null; closer = closers.poll()) {
      closer.run();
    }
  }
}
