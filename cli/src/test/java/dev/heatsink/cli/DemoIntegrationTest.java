package dev.heatsink.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heatsink.testkit.Ports;
import dev.heatsink.testkit.RedisServer;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code heatsink demo} in a process of its own, as a user runs it. */
class DemoIntegrationTest {
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  @TempDir Path directory;
  private Process demo;

  @AfterEach
  void endDemo() {
    if (demo != null) {
      demo.destroyForcibly().onExit().join();
    }
  }

  @Test
  void itTellsTheWholeStoryAndTheDashboardShowsIt(@TempDir Path profile) throws IOException {
    try (Browser browser = new Browser(profile)) {
      int port = Ports.free();
      String url = "http://127.0.0.1:" + port + "/";
      start("--admin-port", "" + port);
      awaitWhileItRuns(() -> output().contains("Dashboard: " + url));
      browser.open(url);
      browser.awaitText("#headline", "product:42", "127.0.0.1", "Pinned");
      browser.awaitText("#keys", "likes:42", "salted");
      browser.awaitText("#tier", "4 nodes");
      assertThat(browser.text("#prefixes")).contains("product:", "cart:");
      assertThat(browser.text("#sdks")).contains("127.0.0.1:");
      assertThat(browser.text("main")).doesNotContain("undefined", "null", "NaN");
      assertThat(browser.errors).isEmpty();
      assertThat(browser.requests).allMatch(request -> request.startsWith(url));
    }

    assertThat(exitCode()).as(output()).isZero();
    assertThat(output())
        .containsPattern("[5-9]\\d% are kept off it")
        .containsPattern("[1-9][\\d,]* adds went to sub-keys")
        .containsPattern("has taken over [1-9][\\d,]* of 16,384 slots")
        .containsPattern("Likes acknowledged: ([1-9][\\d,]+); in the origin: \\1\\.")
        .contains("no request failed");
  }

  @Test
  void onRedisItKeepsToItsOwnKeysAndRemovesThemWhenStopped() throws IOException {
    try (RedisServer server = RedisServer.start("--requirepass", "secret");
        RedisClient client = RedisClient.create(uriOf(server))) {
      RedisCommands<String, String> redis = client.connect().sync();
      redis.set("product:42", "somebody's");
      start("--origin", uriOf(server), "--keep-running");
      awaitWhileItRuns(() -> !redis.keys("demo-*:cart:*").isEmpty());

      demo.destroy();

      assertThat(exitCode()).isEqualTo(143);
      assertThat(redis.keys("*")).containsExactly("product:42");
      assertThat(redis.get("product:42")).isEqualTo("somebody's");
      assertThat(output()).doesNotContain("secret", "failed");
    }
  }

  @Test
  void aWrongPageFailsIt() throws IOException {
    try (RedisServer server = RedisServer.start("--requirepass", "secret");
        RedisClient client = RedisClient.create(uriOf(server))) {
      RedisCommands<String, String> redis = client.connect().sync();
      start("--origin", uriOf(server));
      awaitWhileItRuns(() -> !redis.keys("demo-*:cart:*").isEmpty());

      redis.set(redis.keys("demo-*:product:42").getFirst(), "spoilt");

      assertThat(exitCode()).isEqualTo(1);
      assertThat(output()).contains("the demo failed: product 42 came back as spoilt");
      assertThat(redis.keys("*")).isEmpty();
    }
  }

  private static String uriOf(RedisServer server) {
    return "redis://:secret@127.0.0.1:" + server.port();
  }

  private void start(String... options) throws IOException {
    List<String> command = NodeProcess.java(Main.class);
    command.add("demo");
    command.addAll(List.of(options));
    demo =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(directory.resolve("demo.log").toFile())
            .start();
  }

  private void awaitWhileItRuns(Callable<Boolean> condition) throws IOException {
    await().atMost(PATIENCE).until(() -> !demo.isAlive() || condition.call());
    assertThat(demo.isAlive()).as(output()).isTrue();
  }

  private int exitCode() {
    await().atMost(PATIENCE).until(() -> !demo.isAlive());
    return demo.exitValue();
  }

  private String output() throws IOException {
    return Files.readString(directory.resolve("demo.log"));
  }
}
