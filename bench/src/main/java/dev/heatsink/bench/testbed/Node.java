package dev.heatsink.bench.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.heatsink.testkit.Ports;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.util.ArrayList;
import java.util.List;

/** A Heatsink node with default settings, started by the launcher as a user would start it. */
public final class Node implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int HTTP_TIMEOUT_MILLIS = 10_000;

  private final int port = Ports.free();
  private final int adminPort = Ports.free();
  private final int clusterPort;
  private final Daemon daemon;

  /** Starts a node and waits until it is ready. {@code wrapper} must exec the words after it. */
  public Node(Origin origin, String... wrapper) {
    this(origin.port(), 0, wrapper);
  }

  private Node(int originPort, int clusterPort, String... wrapper) {
    this.clusterPort = clusterPort;
    List<String> commandLine = new ArrayList<>(List.of(wrapper));
    commandLine.addAll(List.of(Program.LAUNCHER.path(), "node"));
    commandLine.addAll(List.of("--origin", "redis://127.0.0.1:" + originPort));
    commandLine.addAll(List.of("--port", Integer.toString(port)));
    commandLine.addAll(List.of("--admin-port", Integer.toString(adminPort)));
    if (clusterPort != 0) {
      commandLine.addAll(List.of("--cluster-port", Integer.toString(clusterPort)));
    }
    daemon = new Daemon("the node", commandLine, this::isReady);
  }

  static Node withClusterPort(int originPort) {
    return new Node(originPort, Ports.free());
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

  double metric(String name) {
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
    URLConnection http =
        URI.create("http://127.0.0.1:" + adminPort + path).toURL().openConnection(Proxy.NO_PROXY);
    http.setReadTimeout(HTTP_TIMEOUT_MILLIS);
    try (InputStream body = http.getInputStream()) {
      return body.readAllBytes();
    }
  }

  @Override
  public void close() {
    daemon.close();
  }
}
