package dev.heatsink.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisServer;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AnalyzeIntegrationTest {
  @TempDir Path directory;

  @Test
  void readsWhatRedisMonitors() throws IOException {
    String key = "a:\"\\\033\377 \n";
    StringBuilder recording = new StringBuilder();
    try (RedisServer redis = RedisServer.start();
        RawClient monitor = redis.connect();
        RawClient client = redis.connect()) {
      recording.append(monitor.call("MONITOR"));
      client.call("MGET", key, "b");
      client.call("EVAL", "return redis.call('incr', KEYS[1])", "1", key);
      recording.append(monitor.read()).append(monitor.read()).append(monitor.read());
    }
    Path file = Files.writeString(directory.resolve("monitor.txt"), recording, ISO_8859_1);

    JsonObject found = Invocation.of("analyze --json " + file).json();
    assertThat(found.getLong("requests")).isEqualTo(2);
    assertThat(found.getJsonArray("keys").getJsonObject(0))
        .isEqualTo(
            JsonObject.of(
                "name", "a:\"\\\\\\x1b\\xff \\x0a", "reads", 1, "writes", 1, "spared", 0));
    assertThat(Invocation.of("analyze " + file).out()).contains("PREFIXES", "Estimated relief: 0");
  }

  @Test
  void tellsABadFileFromABadOption() {
    Invocation absent = Invocation.of("analyze " + directory.resolve("absent"));
    assertThat(absent.status()).isEqualTo(1);
    assertThat(absent.err()).contains("absent: no such file");
    Invocation misuse = Invocation.of("analyze --nodes 0 -");
    assertThat(misuse.status()).isEqualTo(2);
    assertThat(misuse.err()).contains("--nodes must be from 1");
  }
}
