package dev.heatsink.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heatsink.node.Node;
import dev.heatsink.node.NodeSettings;
import dev.heatsink.testkit.Authority;
import dev.heatsink.testkit.Ports;
import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisServer;
import dev.heatsink.testkit.manual.Call;
import dev.heatsink.testkit.manual.Manual;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/**
 * Types the manual's commands, in the order of its pages, against a tier of two nodes. Only the
 * ports and the directory of files differ from what is printed.
 */
class ManualIntegrationTest {
  private static final Pattern PORT = Pattern.compile("\\b[678]3\\d\\d\\b");
  private static final Pattern ELSEWHERE = Pattern.compile("://(?!127\\.0\\.0\\.1:" + PORT + ")");

  @AutoClose private static final RedisServer ORIGIN = RedisServer.start();
  @AutoClose private static final RedisServer BIG = RedisServer.start();
  @AutoClose private static final Node FIRST = startNode();
  @AutoClose private static final Node SECOND = startNode();
  @TempDir static Path files;

  private static final String ADMIN = "http://127.0.0.1:" + FIRST.adminPort();
  private static final Map<String, Integer> PORTS =
      Map.of(
          "6379", ORIGIN.port(),
          "6390", BIG.port(),
          "6380", FIRST.port(),
          "8380", FIRST.adminPort(),
          "6381", SECOND.port());

  @BeforeAll
  static void provideWhatThePagesTakeForGranted() throws IOException {
    Authority.create(files, "ca").issue("node", "IP:127.0.0.1");
    Files.writeString(files.resolve("origin.secret"), "rediss://:password@127.0.0.1:1");
    Files.writeString(files.resolve("admin-token"), "0123456789abcdef".repeat(4));
    try (RawClient monitor = ORIGIN.connect()) {
      monitor.call("MONITOR");
      ORIGIN.run("MSET", "views:42", "1", "tenant:7:cart", "full");
      Files.writeString(files.resolve("monitor.txt"), monitor.read().substring(1));
    }
    await()
        .atMost(Duration.ofSeconds(30))
        .until(
            () -> Invocation.of("status --check --json --admin " + ADMIN),
            status -> status.status() == 0 && status.json().getJsonArray("nodes").size() == 2);
  }

  @ParameterizedTest
  @MethodSource
  void theCommandSucceeds(Call call) throws Exception {
    assertThat(call.arguments())
        .as("addresses of no server here")
        .noneMatch(ELSEWHERE.asPredicate());
    switch (call.program()) {
      case "curl" -> assertThat(get(String.join(" ", localized(call))).statusCode()).isEqualTo(200);
      case "redis-cli", "redis-benchmark" -> runRedisTool(call);
      default -> runHeatsink(call);
    }
  }

  static Stream<Call> theCommandSucceeds() {
    return Manual.calls().stream()
        .filter(call -> call.program().matches(".*/heatsink|curl|redis-.*"));
  }

  @Test
  void theManualNamesEachPathAndNoOther() throws Exception {
    List<String> served = get(ADMIN + "/unknown").body().lines().toList();
    Pattern path = Pattern.compile("/(api/.*|health/.*|metrics)");
    assertThat(
            Manual.pages().stream()
                .flatMap(page -> page.codeSpans().stream())
                .filter(path.asMatchPredicate()))
        .hasSameElementsAs(served.stream().filter(path.asMatchPredicate()).toList());
  }

  @Test
  void theManualNamesEachMetric() throws Exception {
    String table = Manual.page("docs/operations.md").section("Metrics");
    assertThat(
            Pattern.compile("# TYPE heatsink_(\\w+)")
                .matcher(get(ADMIN + "/metrics").body())
                .results()
                .map(type -> type.group(1)))
        .isNotEmpty()
        .allSatisfy(name -> assertThat(table).containsPattern("`" + name + "[`{]"));
  }

  private static void runHeatsink(Call call) {
    CommandSpec command = Main.commandLine().parseArgs(call.toArray()).subcommand().commandSpec();
    if (command.name().equals("node")) {
      startAndStop(call);
    } else if (!command.name().equals("demo")) { // DemoIntegrationTest runs that
      List<String> words = localized(call);
      if (command.findOption("--admin") != null) {
        words.addAll(List.of("--admin", ADMIN));
      }
      StringWriter output = new StringWriter();
      PrintWriter writer = new PrintWriter(output, true);
      int status =
          Main.commandLine().setOut(writer).setErr(writer).execute(words.toArray(String[]::new));
      assertThat(status).as("%s%n%s", call, output).isZero();
    }
  }

  // It gets an origin of its own, since a node that died in the tier would hold up later commands.
  private static void startAndStop(Call call) {
    try (RedisServer origin = RedisServer.start();
        RedisServer big = RedisServer.start()) {
      List<String> words = localized(call, Map.of("6379", origin.port(), "6390", big.port()));
      NodeCommand command = new NodeCommand();
      new CommandLine(command)
          .setExpandAtFiles(false)
          .parseArgs(words.stream().skip(1).toArray(String[]::new));
      NodeSettings settings =
          command.settings(
              Map.of("HEATSINK_PORT", "0", "HEATSINK_ADMIN_PORT", "0", "HEATSINK_THREADS", "1"));
      if (command.bind == null && command.adminBind == null) { // tests listen only on loopback
        try (Node node = Node.start(settings);
            RawClient client = RawClient.connect(node.port())) {
          assertThat(client.call("PING")).startsWith("+PONG");
        }
      }
    }
  }

  private static void runRedisTool(Call call) throws IOException {
    List<String> words = localized(call);
    assertThat(words).as("the node's port").containsSequence("-p", "" + FIRST.port());
    if (words.contains("-n")) {
      words.set(words.indexOf("-n") + 1, "2000"); // a benchmark's requests
    }
    words.add(0, call.program());
    Process tool = new ProcessBuilder(words).redirectErrorStream(true).start();
    String output = new String(tool.getInputStream().readAllBytes(), UTF_8);
    assertThat(tool.onExit().join().exitValue()).as(output).isZero();
    assertThat(output).doesNotContain("ERR");
  }

  private static List<String> localized(Call call) {
    return localized(call, PORTS);
  }

  /** Puts in these ports, free ones for all others, and the paths of the files that exist. */
  private static List<String> localized(Call call, Map<String, Integer> ports) {
    List<String> words = new ArrayList<>();
    for (String word : call.arguments()) {
      Path file = files.resolve(word);
      words.add(
          Files.isRegularFile(file)
              ? file.toString()
              : PORT.matcher(word)
                  .replaceAll(port ->
                      "" + Objects.requireNonNullElseGet(ports.get(port.group()), Ports::free)));
    }
    return words;
  }

  private static HttpResponse<String> get(String url) throws Exception {
    return HttpClient.newBuilder()
        .proxy(HttpClient.Builder.NO_PROXY)
        .version(HttpClient.Version.HTTP_1_1)
        .build()
        .send(
            HttpRequest.newBuilder(URI.create(url)).build(), HttpResponse.BodyHandlers.ofString());
  }

  private static Node startNode() {
    return Node.start(
        NodeSettings.builder()
            .origin(ORIGIN.uri())
            .origin("big", BIG.uri())
            .port(0)
            .adminPort(0)
            .threads(1)
            .build());
  }
}
