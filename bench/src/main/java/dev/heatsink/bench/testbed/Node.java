package dev.heatsink.bench.testbed;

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
  private final Daemon daemon;

  /** Starts a node and waits until it is ready. {@code wrapper} must exec the words after it. */
  public Node(Origin origin, String... wrapper) {
    List<String> commandLine = new ArrayList<>(List.of(wrapper));
    commandLine.addAll(List.of(Program.LAUNCHER.path(), "node"));
    commandLine.addAll(List.of("--origin", "redis://127.0.0.1:" + origin.port()));
    commandLine.addAll(List.of("--port", Integer.toString(port)));
    commandLine.addAll(List.of("--admin-port", Integer.toString(adminPort)));
    daemon = new Daemon("the node", commandLine, this::isReady);
  }

  public int port() {
    return port;
  }

  long pid() {
    return daemon.pid();
  }

  /** Returns whether the node's list of hot keys shows this key as pinned. */
  public boolean listsAsPinned(String key) {
    try {
      return JSON.readTree(get("/api/hot-keys"))
          .valueStream()
          .filter(hot -> hot.path("key").asText().equals(key))
          .anyMatch(hot -> hot.path("treatment").asText().equals("pinned"));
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
