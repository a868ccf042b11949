package dev.heatsink.faults.stage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heatsink.cli.Main;
import dev.heatsink.faults.client.Keys;
import dev.heatsink.faults.history.Cell;
import dev.heatsink.testkit.FaultProxy;
import dev.heatsink.testkit.Ports;
import dev.heatsink.testkit.RawClient;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A node's address, and the processes that have it in turn. One thread at a time changes it. */
public final class Node implements AutoCloseable {
  private static final HttpClient HTTP =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();
  private static final Pattern COUNTER = Pattern.compile("(?m)^heatsink_(\\w+)_total (\\S+)$");

  private final int port = Ports.free();
  private final int adminPort = Ports.free();
  private final FaultProxy proxy = FaultProxy.to(port);
  private final Path logs;
  private final String classPath;
  private final String origin;
  private final Map<Integer, Map<String, Long>> countersByLife = new HashMap<>();
  private int lives;
  private volatile @Nullable Child child;
  private volatile boolean listening;

  Node(Path logs, String classPath, String origin) {
    this.logs = logs;
    this.classPath = classPath;
    this.origin = origin;
  }

  public int port() {
    return port;
  }

  /** Returns the way in for clients whose links can be disturbed. */
  public FaultProxy proxy() {
    return proxy;
  }

  /** Starts a process with this weight in the ring, and as many event loops. */
  public void launch(int weight) {
    String options =
        "node --origin %s --port %d --admin-port %d --weight %d --threads %d --origin-timeout 1s"
                .formatted(origin, port, adminPort, weight, weight)
            + " --max-staleness %s=%dms"
                .formatted(Cell.Kind.STALE.prefix(), Keys.STALENESS.toMillis());
    Path log = logs.resolve("node-" + port + "-" + ++lives + ".log");
    child = new Child(log, classPath, Main.class, List.of(options.split(" ")));
  }

  public void awaitListening() {
    child().awaitOutput("Heatsink is listening");
    listening = true;
  }

  /** Returns whether it has started, and has not been killed or told to drain. */
  public boolean isListening() {
    return listening;
  }

  public boolean isAlive() {
    Child running = child;
    return running != null && running.isAlive();
  }

  public void pause(long millis) {
    child().pause(millis);
  }

  public void kill() {
    listening = false;
    if (child != null) {
      child.close();
      child = null;
    }
  }

  /** Starts a drain, after which the process ends. */
  public void drain() {
    listening = false;
    child().terminate();
  }

  /** Returns whether a write through it succeeds, so that it has found the key's primary. */
  boolean canWrite(String key) {
    try (RawClient client = RawClient.connect(port)) {
      return client.call("SET", key, "").equals("+OK\r\n");
    }
  }

  /** Salts a key, and gives whether that has worked. */
  public CompletableFuture<Boolean> salt(String key, int ways) {
    return order("salt?ways=" + ways + "&key=" + URLEncoder.encode(key, UTF_8));
  }

  /** Folds a key, and gives whether it is now known to have no salt. */
  public CompletableFuture<Boolean> fold(String key) {
    return order("fold?key=" + URLEncoder.encode(key, UTF_8));
  }

  /** Reads the counters of the running process. What it does after its last reading is lost. */
  public void readMetrics() {
    child().requireAlive();
    Map<String, Long> counters = new HashMap<>();
    COUNTER
        .matcher(send(request("/metrics")).join().body())
        .results()
        .forEach(line -> counters.put(line.group(1), (long) Double.parseDouble(line.group(2))));
    countersByLife.put(lives, counters);
  }

  /** Returns a counter, such as {@code copy_hits}, summed over all its processes. */
  public long counter(String name) {
    return countersByLife.values().stream()
        .mapToLong(counters -> Objects.requireNonNull(counters.get(name), "no metric " + name))
        .sum();
  }

  @Override
  public void close() {
    kill();
    proxy.close();
  }

  private Child child() {
    return Objects.requireNonNull(child, "the node is not running");
  }

  private CompletableFuture<Boolean> order(String path) {
    return send(request("/api/" + path)
            .header("X-Heatsink-Admin", "1")
            .POST(HttpRequest.BodyPublishers.noBody()))
        .handle((reply, failure) -> failure == null && reply.statusCode() == 200);
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + adminPort + path))
        .timeout(Duration.ofSeconds(20));
  }

  private static CompletableFuture<HttpResponse<String>> send(HttpRequest.Builder request) {
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
  }
}
