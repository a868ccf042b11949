package dev.heatsink.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heatsink.testkit.Authority;
import dev.heatsink.testkit.Ports;
import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisServer;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real process, logging all that it can, fails in many ways and gives no secret away. */
class SecretsIntegrationTest {
  private static final String MARK = "s3cr3t";
  private static final String TOKEN = MARK + "-token";
  private static final String USERS =
      "--requirepass s3cr3t-default --user heatsink on >s3cr3t-origin ~* +@all";

  private final int port = Ports.free();
  private final int adminPort = Ports.free();

  /** All that the node, its command and its directory have shown. */
  private final StringWriter shown = new StringWriter();

  @TempDir private Path directory;
  @AutoClose private RedisServer redis;
  private Process node;

  @AfterEach
  void nothingShownHoldsASecret() throws IOException {
    if (node != null) {
      node.destroyForcibly().onExit().join();
      shown.append(log());
    }
    String hex = HexFormat.of().formatHex(MARK.getBytes(ISO_8859_1));
    assertThat(shown.toString().toLowerCase(Locale.ROOT).lines())
        .isNotEmpty()
        .filteredOn(line -> line.contains(MARK) || line.contains(hex))
        .isEmpty();
  }

  @Test
  void whileClientsOperatorsCertificatesAndTheOriginFail() throws Exception {
    Authority.Pair pair = Authority.create(directory, "ca").issue("node", "IP:127.0.0.1");
    String keyLine = Files.readAllLines(pair.key()).get(2);
    redis = RedisServer.start(USERS.split(" "));
    startNode("--tls-cert", "" + pair.certificate(), "--tls-key", "" + pair.key());

    assertThat(overTls("AUTH s3cr3t-wrong", "HELLO 3 AUTH s3cr3t s3cr3t", "AUTH a b s3cr3t"))
        .contains("WRONGPASS");
    assertThat(overTls("AUTH s3cr3t-default", "ACL SETUSER app on >s3cr3t-app", "MGET a b", "PING"))
        .contains("PONG");
    raw(port, "AUTH s3cr3t-in-the-clear\r\n");
    awaitLog("does not speak TLS");

    String admin = " --admin http://127.0.0.1:" + adminPort + " --admin-token ";
    assertThat(command("fold k" + admin + TOKEN)).contains("was not salted");
    assertThat(command("fold k" + admin + TOKEN + "-wrong")).contains("401");
    assertThat(command("fold k" + admin + TOKEN + "\n")).contains("printable");
    raw(adminPort, "GET / HTTP/1.1\r\nAuthorization: Bearer " + TOKEN + "\u0001\r\n\r\n");
    raw(adminPort, "GET / HTTP/1.1\r\nAuthorization Bearer " + TOKEN + "\r\n\r\n");
    raw(adminPort, "AUTH s3cr3t-at-the-wrong-port\r\n\r\n");
    raw(adminPort, "HELLO 3 AUTH default s3cr3t-at-the-wrong-port\r\n\r\n");

    Files.writeString(pair.key(), Files.readString(pair.key()).split("-----END", 2)[0]);
    awaitLog("Keeping the old certificates for clients: cannot use");
    assertThat(overTls("AUTH s3cr3t-default", "PING")).contains("PONG");

    try (RawClient direct = redis.connect()) {
      direct.call("AUTH", "s3cr3t-default");
      shown.append(direct.call("HGETALL", "heatsink:directory"));
      assertThat(shown.toString()).contains("" + port);
      direct.call("ACL", "SETUSER", "heatsink", "resetpass", ">other");
      direct.call("CLIENT", "KILL", "USER", "heatsink");
    }
    until(() -> readAdminPort().contains("refuses the user or password"));
    redis.freeze();
    until(() -> readAdminPort().contains("not ready: cannot reach"));
    redis.kill();
    until(() -> readAdminPort().contains("refused"));
    assertThat(overTls("AUTH s3cr3t-default")).contains("cannot reach the origin");

    assertThat(log()).contains("DEBUG").doesNotContain(keyLine);
  }

  @Test
  void whenTheOriginQuotesTheCommandThatLogsIn() throws Exception {
    redis = RedisServer.start((USERS + " --rename-command AUTH LOGIN").split(" "));
    startNode();

    awaitLog("unknown command");
    readAdminPort();
    raw(port, "HELLO 2 AUTH default s3cr3t-default\r\nGET k\r\nQUIT\r\n");
    raw(port, "AUTH \"s3cr3t-unclosed\r\n");
    assertThat(command("fold --all --origin " + origin())).contains("unknown command");
  }

  @Test
  void whenTheCommandLineIsWrong() {
    redis = RedisServer.start(USERS.split(" "));
    String at = "@127.0.0.1:" + redis.port();
    for (String options :
        List.of(
            "--origin redis://heatsink:s3cr3t-wrong" + at,
            "--origin redis://:s3cr3t/x" + at,
            "--origin redis-sentinel://:s3cr3t" + at + "#shop",
            "--origin=redis://:s3cr3t\tx" + at,
            "--admin-token s3cr3t\u00e9",
            "--tls-cert c --tls-key=-----BEGIN\ns3cr3t")) {
      assertThat(command("node --port 0 --admin-port 0 " + options)).contains("heatsink: ");
    }
  }

  private String origin() {
    return "redis://heatsink:s3cr3t-origin@127.0.0.1:" + redis.port();
  }

  private void startNode(String... options) throws IOException {
    List<String> command = NodeProcess.java(Main.class);
    command.add(1, "-Dorg.slf4j.simpleLogger.defaultLogLevel=trace");
    command.add(1, "-Dorg.slf4j.simpleLogger.log.dev.heatsink=trace");
    command.addAll(List.of("node", "--origin", origin(), "--admin-token", TOKEN));
    command.addAll(List.of("--port", "" + port, "--admin-port", "" + adminPort));
    command.addAll(List.of("--threads", "1", "--origin-timeout", "2s"));
    command.addAll(List.of(options));
    node =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(directory.resolve("log").toFile())
            .start();
    awaitLog("Heatsink is listening");
  }

  private String readAdminPort() {
    StringBuilder pages = new StringBuilder();
    for (String path : List.of("/", "/health/ready", "/metrics", "/api/ring", "/api/hot-keys")) {
      pages.append(
          raw(
              adminPort,
              "GET %s HTTP/1.0\r\nAuthorization: Bearer %s\r\n\r\n".formatted(path, TOKEN)));
    }
    return pages.toString();
  }

  /** Sends bytes, and returns all that comes back until the node hangs up. */
  private String raw(int to, String bytes) {
    try (RawClient client = RawClient.connect(to)) {
      client.sendRaw(bytes);
      return show(client.socket().getInputStream().readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String overTls(String... commands) throws IOException {
    Process client =
        new ProcessBuilder("redis-cli", "--tls", "--cacert", "ca.crt", "-p", "" + port)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectInput(Files.write(directory.resolve("in"), Arrays.asList(commands)).toFile())
            .start();
    return show(client.getInputStream().readAllBytes());
  }

  private String command(String line) {
    return show(Invocation.of(Main.commandLine(), line.split(" ")).text().getBytes(ISO_8859_1));
  }

  private String show(byte[] bytes) {
    String text = new String(bytes, ISO_8859_1);
    shown.append(text).append('\n');
    return text;
  }

  private String log() throws IOException {
    return Files.readString(directory.resolve("log"), ISO_8859_1);
  }

  private void awaitLog(String text) {
    until(() -> log().contains(text));
  }

  private static void until(Callable<Boolean> condition) {
    await().atMost(Duration.ofSeconds(30)).until(condition);
  }
}
