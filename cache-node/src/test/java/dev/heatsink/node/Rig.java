package dev.heatsink.node;

import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.eventually;
import static dev.heatsink.node.Wire.repeat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.FaultProxy;
import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisServer;
import io.vertx.core.json.JsonObject;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Redis, a node in front of it, and a proxy between the two. Closing it closes its clients. */
final class Rig implements AutoCloseable {
  static final String COPY_HITS = "heatsink_copy_hits_total";
  static final String COMBINED_WRITES = "heatsink_combined_writes_total";

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  final RedisServer redis;
  final FaultProxy proxy;
  final Node node;
  private final Queue<RawClient> clients = new ConcurrentLinkedQueue<>();
  private RawClient direct;

  private Rig(Consumer<NodeSettings.Builder> customize) {
    // A fast clock lets blocking commands time out when they ask to.
    redis = RedisServer.start("--hz", "100", "--repl-diskless-sync-delay", "0");
    proxy = FaultProxy.to(redis.port());
    direct = connectToOrigin();
    node = startAnotherNode(customize);
  }

  static Rig start() {
    return start(settings -> {});
  }

  static Rig start(Consumer<NodeSettings.Builder> customize) {
    return new Rig(customize);
  }

  /** Starts a node on the same origin, which the caller has to close. */
  Node startAnotherNode(Consumer<NodeSettings.Builder> customize) {
    NodeSettings.Builder settings =
        NodeSettings.builder().origin(proxy.uri()).port(0).adminPort(0).threads(1);
    customize.accept(settings);
    return Node.start(settings.build());
  }

  List<JsonObject> ringNodes() {
    return new JsonObject(get("/api/ring").body())
        .getJsonArray("nodes").stream().map(JsonObject.class::cast).toList();
  }

  /** Opens a connection to the node. */
  RawClient connect() {
    return closedWithRig(RawClient.connect(node.port()));
  }

  /** Opens a connection to the node that speaks this version of the protocol. */
  RawClient connect(int protocol) {
    RawClient client = connect();
    if (protocol != 2) {
      Wire.run(client, "HELLO " + protocol);
    }
    return client;
  }

  RawClient connectToOrigin() {
    return closedWithRig(redis.connect());
  }

  /** Runs commands straight on the origin, behind the node's back. None may fail. */
  void onOrigin(String... commands) {
    Wire.run(direct, commands);
  }

  String askOrigin(String command) {
    return call(direct, command);
  }

  /** Returns a number from the origin's INFO; for a {@code cmdstat_} field, the calls. */
  long originInfo(String field) {
    return field(askOrigin("INFO all"), field);
  }

  /**
   * Returns the commands that the origin has run, but for those of the kinds the directory uses.
   */
  long originCommands() {
    String info = askOrigin("INFO all");
    return field(info, "total_commands_processed")
        - Stream.of("eval", "evalsha", "hget", "hmget", "hset", "pexpire")
            .mapToLong(command -> field(info, "cmdstat_" + command))
            .sum();
  }

  private static long field(String info, String field) {
    Matcher line =
        Pattern.compile("(?m)^" + Pattern.quote(field) + ":(?:calls=)?(\\d+)").matcher(info);
    if (line.find()) {
      return Long.parseLong(line.group(1));
    }
    assertThat(field).as("a field that INFO leaves out while it is zero").startsWith("cmdstat_");
    return 0;
  }

  void awaitOriginInfo(String field, long value) {
    eventually().untilAsserted(() -> assertThat(originInfo(field)).as(field).isEqualTo(value));
  }

  void restartOrigin() {
    redis.restart();
    direct = connectToOrigin();
  }

  HttpResponse<String> get(String path) {
    URI uri = URI.create("http://127.0.0.1:" + node.adminPort() + path);
    return HTTP.sendAsync(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString())
        .join();
  }

  /** Returns the sum of a metric over its labels. */
  long metric(String name) {
    List<String> samples =
        get("/metrics").body().lines().filter(line -> line.matches(name + "[ {].*")).toList();
    assertThat(samples).as(name).isNotEmpty();
    return samples.stream()
        .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  /** Repeats a read until a copy answers it, and returns the reply. */
  String copy(RawClient client, String read) {
    return repeatUntilCounted(COPY_HITS, client, read);
  }

  /** Repeats a client library's read until a copy answers it. */
  void copy(Runnable read) {
    long before = metric(COPY_HITS);
    eventually()
        .until(
            () -> {
              Collections.nCopies(16, read).forEach(Runnable::run);
              return metric(COPY_HITS) > before;
            });
  }

  /** Repeats a write until the node combines it, and returns the last reply. */
  String combine(RawClient client, String write) {
    return repeatUntilCounted(COMBINED_WRITES, client, write);
  }

  private String repeatUntilCounted(String metric, RawClient client, String command) {
    int depth = 16;
    long before = metric(metric);
    return eventually()
        .alias(metric + " to count " + command)
        .until(
            () -> {
              repeat(client, depth, command);
              return repeat(client, depth, command).get(depth - 1);
            },
            reply -> metric(metric) > before);
  }

  private RawClient closedWithRig(RawClient client) {
    clients.add(client);
    return client;
  }

  @Override
  public void close() {
    try (redis;
        proxy) {
      clients.forEach(RawClient::close);
      node.close();
    }
  }
}
