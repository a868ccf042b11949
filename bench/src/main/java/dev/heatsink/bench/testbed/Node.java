package dev.heatsink.bench.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.heatsink.testkit.Ports;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A Heatsink node, started by the launcher as a user would start it. */
public final class Node implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int HTTP_TIMEOUT_MILLIS = 10_000;

  private final int port = Ports.free();
  private final int adminPort = Ports.free();
  private final Program launcher;
  private final int clusterPort;
  private final Daemon daemon;

  /** Starts a node and waits until it is ready. {@code wrapper} must exec the words after it. */
  public Node(Origin origin, String... wrapper) {
    this(Program.LAUNCHER, origin.port(), 0, List.of(wrapper), List.of());
  }

  /** A {@code clusterPort} of zero is none. */
  Node(
      Program launcher,
      int originPort,
      int clusterPort,
      List<String> wrapper,
      List<String> options) {
    this.launcher = launcher;
    this.clusterPort = clusterPort;
    List<String> commandLine = new ArrayList<>(wrapper);
    commandLine.addAll(List.of(launcher.path(), "node"));
    commandLine.addAll(List.of("--origin", "redis://127.0.0.1:" + originPort));
    commandLine.addAll(List.of("--port", Integer.toString(port)));
    commandLine.addAll(List.of("--admin-port", Integer.toString(adminPort)));
    if (clusterPort != 0) {
      commandLine.addAll(List.of("--cluster-port", Integer.toString(clusterPort)));
    }
    commandLine.addAll(options);
    daemon = new Daemon("the node", commandLine, this::isReady);
  }

  public static Node withOptions(Origin origin, String... options) {
    return new Node(Program.LAUNCHER, origin.port(), 0, List.of(), List.of(options));
  }

  static Node withClusterPort(int originPort) {
    return new Node(Program.LAUNCHER, originPort, Ports.free(), List.of(), List.of());
  }

  /** Runs one of the commands that talk to a node. */
  void order(String... words) {
    List<String> arguments = new ArrayList<>(List.of(words));
    arguments.addAll(List.of("--admin", "http://127.0.0.1:" + adminPort));
    launcher.run(arguments);
  }

  /** Gives the order that {@code heatsink move} would, and waits until it has been carried out. */
  public void move(String query) {
    try {
      HttpURLConnection http = open("/api/move?" + query);
      http.setRequestMethod("POST");
      http.setRequestProperty("X-Heatsink-Admin", "1");
      http.getInputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    JsonNode failure =
        await("the move to end")
            .pollInterval(Duration.ofMillis(20))
            .atMost(Duration.ofMinutes(30))
            .until(
                () -> json("/api/rules").path("attempt"),
                attempt -> attempt.path("over").asBoolean())
            .path("failure");
    if (failure.isTextual()) {
      throw new IllegalStateException("the move failed: " + failure.asText());
    }
  }

  int clusterPort() {
    return clusterPort;
  }

  /** Drains the node by SIGTERM, and returns once its process has ended. */
  public void drain() {
    daemon.terminate();
  }

  public int port() {
    return port;
  }

  long pid() {
    return daemon.pid();
  }

  /** Returns whether the node's list of hot keys shows this key as pinned. */
  public boolean listsAsPinned(String key) {
    return json("/api/hot-keys")
        .valueStream()
        .filter(hot -> hot.path("key").asText().equals(key))
        .anyMatch(hot -> hot.path("treatment").asText().equals("pinned"));
  }

  JsonNode json(String path) {
    try {
      return JSON.readTree(get(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public double metric(String name) {
    try {
      return new String(get("/metrics"), UTF_8)
          .lines()
          .filter(line -> line.startsWith(name + " "))
          .mapToDouble(line -> Double.parseDouble(line.substring(name.length() + 1)))
          .findFirst()
          .orElseThrow(() -> new IllegalStateException("the node has no metric " + name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private boolean isReady() {
    try {
      get("/health/ready");
      return true;
    } catch (IOException notYet) {
      return false;
    }
  }

  /** Returns the body of a successful response. */
  private byte[] get(String path) throws IOException {
    try (InputStream body = open(path).getInputStream()) {
      return body.readAllBytes();
    }
  }

  private HttpURLConnection open(String path) throws IOException {
    URLConnection http =
        URI.create("http://127.0.0.1:" + adminPort + path).toURL().openConnection(Proxy.NO_PROXY);
    http.setReadTimeout(HTTP_TIMEOUT_MILLIS);
    return (HttpURLConnection) http;
  }

  @Override
  public void close() {
    daemon.close();
  }
}
