package dev.heatsink.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heatsink.client.Heatsink;
import dev.heatsink.embedded.EmbeddedOrigin;
import dev.heatsink.node.Node;
import dev.heatsink.node.NodeSettings;
import dev.heatsink.origin.OriginUri;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The demo's nodes, in this process and on loopback, and what their admin ports say. */
final class DemoTier implements AutoCloseable {
  private static final int FIRST_NODES = 3;
  private static final long EMBEDDED_BYTES = 32 << 20;
  private static final Duration CLIENT_TIMEOUT = Duration.ofSeconds(10);

  private final List<Node> nodes = new ArrayList<>();
  private final String name;
  private final String origin;

  /** Runs the embedded origin that the nodes share; null on a real one. */
  private final @Nullable Vertx embedded;

  DemoTier(String origin, int firstAdminPort) {
    if (origin.equals(NodeSettings.EMBEDDED)) {
      FileSystemOptions noCache = new FileSystemOptions().setClassPathResolvingEnabled(false);
      embedded = Vertx.vertx(new VertxOptions().setFileSystemOptions(noCache));
      this.origin = "redis://127.0.0.1:" + EmbeddedOrigin.start(embedded, EMBEDDED_BYTES).await();
      name = "demo";
    } else {
      embedded = null;
      this.origin = origin;
      name = "demo-" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
    }
    try {
      while (nodes.size() < FIRST_NODES) {
        start(nodes.isEmpty() ? firstAdminPort : 0);
      }
    } catch (RuntimeException failure) {
      close();
      throw failure;
    }
  }

  /** Starts one more node, and returns its address. */
  String addNode() {
    return addressOf(start(0));
  }

  int size() {
    return nodes.size();
  }

  /** Returns what keeps the demo's keys apart from those that a real origin has already. */
  String keyPrefix() {
    return embedded == null ? name + ":" : "";
  }

  /** Names the origin, without its credentials. */
  String origin() {
    return embedded == null ? nodes.get(0).origin() : "the embedded origin";
  }

  String dashboard() {
    return urlOf(nodes.get(0), "/");
  }

  /** Connects an SDK client, as the user in the origin's URI. */
  Heatsink connect() {
    Heatsink.Builder client =
        Heatsink.builder("heatsink://" + addressOf(nodes.get(0))).timeout(CLIENT_TIMEOUT);
    List<String> login =
        OriginUri.parse(origin).credentials().stream()
            .map(bytes -> new String(bytes.getBytes(ISO_8859_1), UTF_8))
            .toList();
    return (login.isEmpty() ? client : client.credentials(login.get(0), login.get(1))).connect();
  }

  /** Returns the entries of the first node's {@code /api/ring}. */
  List<JsonObject> members() {
    return TierText.rows(new JsonObject(get(nodes.get(0), "/api/ring")), "nodes");
  }

  /** Returns whether some node finds the key hot, and gives it this treatment. */
  boolean treats(String key, String treatment) {
    return nodes.stream()
        .flatMap(node -> new JsonArray(get(node, "/api/hot-keys")).stream())
        .map(JsonObject.class::cast)
        .anyMatch(hot ->
            key.equals(hot.getString("key")) && treatment.equals(hot.getString("treatment")));
  }

  boolean isSalted(String key) {
    JsonObject explained = new JsonObject(get(nodes.get(0), "/api/explain?key=" + key));
    return "salted".equals(explained.getString("treatment"));
  }

  /** Reads every node's metrics. */
  Reading read() {
    return new Reading(
        nodes.stream().flatMap(node -> get(node, "/metrics").lines()).toList(), System.nanoTime());
  }

  /** The lines of all nodes' metrics at one moment. */
  record Reading(List<String> lines, long nanos) {
    long sum(String metric) {
      return Math.round(
          lines.stream()
              .filter(line -> line.startsWith(metric + " ") || line.startsWith(metric + "{"))
              .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
              .sum());
    }

    long perSecondSince(Reading earlier, String metric) {
      return Math.round((sum(metric) - earlier.sum(metric)) * 1e9 / (nanos - earlier.nanos));
    }
  }

  /** On a real origin the nodes drain, since the last to do so takes the tier out of it. */
  @Override
  public void close() {
    if (embedded == null) {
      nodes.forEach(Node::drain);
    } else {
      nodes.forEach(Node::close);
      embedded.close().await();
    }
  }

  private Node start(int adminPort) {
    NodeSettings.Builder settings = NodeSettings.builder().origin(origin).tier(name).threads(1);
    Node node = Node.start(settings.port(0).adminPort(adminPort).build());
    nodes.add(node);
    return node;
  }

  private static String addressOf(Node node) {
    return "127.0.0.1:" + node.port();
  }

  private static String urlOf(Node node, String path) {
    return "http://127.0.0.1:" + node.adminPort() + path;
  }

  private static String get(Node node, String path) {
    URI uri = URI.create(urlOf(node, path));
    try (InputStream body = uri.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return new String(body.readAllBytes(), UTF_8);
    } catch (IOException unanswered) {
      throw new DemoFailure("cannot read " + uri + ": " + unanswered.getMessage());
    }
  }
}
