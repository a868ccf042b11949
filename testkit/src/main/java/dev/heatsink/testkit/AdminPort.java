package dev.heatsink.testkit;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;

/** A node's admin port on loopback, as a local program uses it. */
public record AdminPort(int port) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public HttpResponse<String> get(String path) {
    return send(requestFor(path));
  }

  public HttpResponse<String> post(String path) {
    return send(
        requestFor(path).header("X-Heatsink-Admin", "1").POST(HttpRequest.BodyPublishers.noBody()));
  }

  /** Returns the sum of the samples whose name matches this pattern, and fails if none does. */
  public long metric(String name) {
    List<String> samples =
        get("/metrics").body().lines().filter(line -> line.matches(name + "[ {].*")).toList();
    if (samples.isEmpty()) {
      throw new AssertionError("the node has no metric " + name);
    }
    return samples.stream()
        .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  private HttpRequest.Builder requestFor(String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) {
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
  }
}
