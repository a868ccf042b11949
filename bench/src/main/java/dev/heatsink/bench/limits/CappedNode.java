package dev.heatsink.bench.limits;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.heatsink.testkit.Jvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** A node in a process of its own, with a cap on its heap and the same on its direct memory. */
final class CappedNode implements AutoCloseable {
  private static final Pattern TROUBLE = Pattern.compile("\\bERROR\\b|OutOf\\w*MemoryError|LEAK:");
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final Path log;
  private final Process process;
  private final BufferedReader answers;
  private final PrintStream orders;
  private final int port;
  private final int adminPort;
  private boolean troubled;

  CappedNode(String origin, int heapMebibytes, List<String> jvmOptions) {
    List<String> commandLine = new ArrayList<>();
    commandLine.add(Jvm.JAVA);
    commandLine.add("-Xmx" + heapMebibytes + "m");
    commandLine.add("-XX:MaxDirectMemorySize=" + heapMebibytes + "m");
    commandLine.add("-XX:+UseG1GC"); // the default, except on the smallest machines
    commandLine.add("-XX:+ExitOnOutOfMemoryError");
    commandLine.add("-XX:+DisplayVMOutputToStderr");
    commandLine.addAll(Jvm.NETTY_OPTIONS);
    commandLine.addAll(jvmOptions);
    commandLine.addAll(List.of("-cp", System.getProperty("java.class.path")));
    commandLine.addAll(List.of(NodeMain.class.getName(), origin));
    try {
      log = Files.createTempFile("heatsink-node", ".log");
      process = new ProcessBuilder(commandLine).redirectError(log.toFile()).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    answers = process.inputReader(US_ASCII);
    orders = new PrintStream(process.getOutputStream(), true, US_ASCII);
    long[] ports = readNumbers();
    port = (int) ports[0];
    adminPort = (int) ports[1];
  }

  int port() {
    return port;
  }

  Memory memory() {
    return order(NodeMain.Order.MEASURE);
  }

  Memory order(NodeMain.Order order) {
    orders.println(order);
    long[] bytes = readNumbers();
    return new Memory(bytes[0], bytes[1]);
  }

  /** Fails if the node has died, or has logged an error or a leak. Its log is then kept. */
  void requireSound() {
    List<String> trouble = logLines().stream().filter(TROUBLE.asPredicate()).toList();
    troubled = !trouble.isEmpty() || !process.isAlive();
    Verdict.require(
        !troubled,
        (trouble.isEmpty() ? "the node died" : "the node said: " + trouble.getFirst())
            + "; its log is "
            + log);
  }

  long countInLog(String text) {
    return logLines().stream().filter(line -> line.contains(text)).count();
  }

  long metric(String name) {
    return send(requestFor("/metrics"))
        .body()
        .lines()
        .filter(line -> line.matches("heatsink_" + name + "[ {].*"))
        .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  HttpResponse<String> post(String path) {
    return send(
        requestFor(path).header("X-Heatsink-Admin", "1").POST(HttpRequest.BodyPublishers.noBody()));
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
    if (!troubled) {
      log.toFile().deleteOnExit();
    }
  }

  private HttpRequest.Builder requestFor(String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + adminPort + path));
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) {
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
  }

  private List<String> logLines() {
    try {
      return Files.readAllLines(log, ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private long[] readNumbers() {
    try {
      String line = answers.readLine();
      if (line == null) {
        throw new IllegalStateException("the node ended; its log is " + log);
      }
      return Arrays.stream(line.split(" ")).mapToLong(Long::parseLong).toArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
