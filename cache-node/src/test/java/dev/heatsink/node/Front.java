package dev.heatsink.node;

import static dev.heatsink.node.Wire.eventually;
import static dev.heatsink.node.Wire.repeat;

import dev.heatsink.testkit.AdminPort;
import dev.heatsink.testkit.RawClient;
import io.vertx.core.json.JsonObject;
import java.net.http.HttpResponse;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/** A node in front of an origin that the test has set up. Closing it closes its clients. */
class Front implements AutoCloseable {
  static final String COPY_HITS = "heatsink_copy_hits_total";
  static final String COMBINED_WRITES = "heatsink_combined_writes_total";

  final Node node;
  private final AdminPort admin;
  private final Queue<RawClient> clients = new ConcurrentLinkedQueue<>();

  Front(String origin) {
    this(origin, _ -> {});
  }

  Front(String origin, Consumer<NodeSettings.Builder> customize) {
    node = start(origin, customize);
    admin = new AdminPort(node.adminPort());
  }

  static Node start(String origin, Consumer<NodeSettings.Builder> customize) {
    NodeSettings.Builder settings =
        NodeSettings.builder().origin(origin).port(0).adminPort(0).threads(1);
    customize.accept(settings);
    return Node.start(settings.build());
  }

  List<JsonObject> ringNodes() {
    return new JsonObject(get("/api/ring").body())
        .getJsonArray("nodes").stream().map(JsonObject.class::cast).toList();
  }

  /** Opens a connection to the node. */
  RawClient connect() {
    return closedWithNode(RawClient.connect(node.port()));
  }

  /** Opens a connection to the node that speaks this version of the protocol. */
  RawClient connect(int protocol) {
    RawClient client = connect();
    if (protocol != 2) {
      Wire.run(client, "HELLO " + protocol);
    }
    return client;
  }

  HttpResponse<String> get(String path) {
    return admin.get(path);
  }

  HttpResponse<String> post(String path) {
    return admin.post(path);
  }

  /** Returns the sum of a metric over its labels. */
  long metric(String name) {
    return admin.metric(name);
  }

  /** Repeats a read until a copy answers it, and returns the reply. */
  String copy(RawClient client, String read) {
    return repeatUntilCounted(COPY_HITS, client, read);
  }

  /** Repeats a client library's read until a copy answers it. */
  void copy(Runnable read) {
    long before = metric(COPY_HITS);
    eventually()
        .until(() -> {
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
            _ -> metric(metric) > before);
  }

  RawClient closedWithNode(RawClient client) {
    clients.add(client);
    return client;
  }

  @Override
  public void close() {
    clients.forEach(RawClient::close);
    node.close();
  }
}
