package dev.heatsink.client;

import dev.heatsink.node.Node;
import dev.heatsink.node.NodeSettings;
import dev.heatsink.testkit.FaultProxy;
import dev.heatsink.testkit.Waits;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;

/** Starts what a test needs, and closes it all in reverse. */
final class Rig implements AutoCloseable {
  static final Duration MINUTE = Duration.ofMinutes(1);

  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  static Node startNode(String origin, UnaryOperator<NodeSettings.Builder> settings) {
    return Node.start(
        settings
            .apply(NodeSettings.builder().origin(origin).port(0).adminPort(0).threads(1))
            .build());
  }

  static String uri(int port) {
    return "heatsink://127.0.0.1:" + port;
  }

  static void until(Callable<Boolean> condition) {
    Waits.eventually().until(condition);
  }

  static double nearHits(MeterRegistry meters) {
    return meters.get("heatsink.client.gets").tag("result", "near").counters().stream()
        .mapToDouble(counter -> counter.count())
        .sum();
  }

  <T extends AutoCloseable> T own(T resource) {
    opened.push(resource);
    return resource;
  }

  Node node(String origin) {
    return own(startNode(origin, settings -> settings));
  }

  Heatsink client(int port) {
    return client(port, options -> options);
  }

  /** Connects with a timeout that a busy machine does not reach by accident. */
  Heatsink client(int port, UnaryOperator<Heatsink.Builder> options) {
    return own(
        options.apply(Heatsink.builder(uri(port)).timeout(Duration.ofSeconds(15))).connect());
  }

  /** Connects a client whose traffic all passes the proxy. */
  Heatsink clientBehind(FaultProxy proxy) {
    return client(proxy.port(), options -> options.followRing(false));
  }

  @Override
  public void close() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }
}
