package dev.heatsink.node;

import static dev.heatsink.node.Rig.COMBINED_WRITES;
import static dev.heatsink.node.Rig.COPY_HITS;
import static dev.heatsink.node.Wire.eventually;
import static dev.heatsink.node.Wire.repeat;

import dev.heatsink.testkit.RawClient;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A node in front of an origin that the test has set up. Closing it closes its clients. */
final class Front implements AutoCloseable {
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  private final Node node;
  private final Queue<RawClient> opened = new ConcurrentLinkedQueue<>();

  Front(String origin) {
    this(origin, Duration.ofSeconds(5));
  }

  Front(String origin, Duration timeout) {
    node =
        Node.start(
            NodeSettings.builder()
                .origin(origin)
                .originTimeout(timeout)
                .port(0)
                .adminPort(0)
                .threads(1)
                .build());
  }

  RawClient connect() {
    RawClient client = RawClient.connect(node.port());
    opened.add(client);
    return client;
  }

  /** Returns the sum of a metric over its labels. */
  long metric(String name) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + node.adminPort() + "/metrics"))
            .version(HttpClient.Version.HTTP_1_1)
            .build();
    return HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofLines())
        .join()
        .body()
        .filter(line -> line.matches(name + "[ {].*"))
        .map(line -> Double.valueOf(line.substring(line.lastIndexOf(' '))).longValue())
        .reduce(Long::sum)
        .orElseThrow();
  }

  /** Repeats a read until a copy answers it, and returns the reply. */
  String copy(RawClient client, String read) {
    return repeatUntilRising(COPY_HITS, client, read);
  }

  /** Repeats a write until the node combines it, and returns the last reply. */
  String combine(RawClient client, String write) {
    return repeatUntilRising(COMBINED_WRITES, client, write);
  }

  private String repeatUntilRising(String metric, RawClient client, String command) {
    long before = metric(metric);
    return eventually()
        .alias(metric + " to rise with " + command)
        .until(() -> repeat(client, 32, command).get(31), last -> metric(metric) > before);
  }

  @Override
  public void close() {
    opened.forEach(RawClient::close);
    node.close();
  }
}
