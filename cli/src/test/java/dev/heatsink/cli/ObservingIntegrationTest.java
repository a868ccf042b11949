package dev.heatsink.cli;

import static dev.heatsink.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.client.Heatsink;
import dev.heatsink.node.Node;
import dev.heatsink.node.NodeSettings;
import dev.heatsink.testkit.Ports;
import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisServer;
import io.vertx.core.json.JsonObject;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.Help;

/** {@code top}, {@code explain} and {@code status}. */
class ObservingIntegrationTest {
  @AutoClose private final RedisServer redis = RedisServer.start();

  @AutoClose
  private final Node node =
      Node.start(
          NodeSettings.builder().origin(redis.uri()).port(0).adminPort(0).threads(1).build());

  @AutoClose private final RawClient client = RawClient.connect(node.port());
  private final String admin = " --admin http://127.0.0.1:" + node.adminPort();

  @Test
  void theyTellWhatIsHotWhoSendsItAndWhatIsDone() {
    client.call("CLIENT", "SETNAME", "web");
    eventually()
        .untilAsserted(() -> {
          client.pipeline(Collections.nCopies(300, List.of("GET", "product:42")));
          client.pipeline(Collections.nCopies(100, List.of("EVAL", "return 1", "1", "\033[2J")));
          assertThat(run(0, "top" + admin))
              .containsPattern("product:42 .* pinned +100% default@127.0.0.1 \\(web\\)")
              .containsPattern("\nproduct: +7\\d%")
              .contains("\\x1b[2J: Hot, but a script", "% relief")
              .doesNotContain("\033");
          assertThat(run(0, "explain product:42" + admin))
              .startsWith("product:42: pinned\nHot: reads are answered from copies")
              .containsPattern("Owner +127.0.0.1:" + node.port())
              .containsPattern("Primary +127.0.0.1:" + redis.port())
              .containsPattern("100% +default +web +127.0.0.1");
          assertThat(run(0, "explain --escaped \\x1b[2J" + admin)).contains("EVAL 100%");
          assertThat(run(0, "status --check" + admin)).contains("2 hot keys");
        });
  }

  @Test
  void anSdkInstanceIsListedWithItsDirectoryVersion() {
    Heatsink sdk = Heatsink.connect("heatsink://127.0.0.1:" + node.port());
    try (sdk) {
      eventually().until(() -> run(0, "status" + admin).contains("\n1 SDK instance\n"));
    }
  }

  @Test
  void topRepeatsAsJsonLinesAndRedrawsOnlyATerminal() {
    assertThat(run(0, "top --json --count 2" + admin).lines())
        .map(line -> new JsonObject(line).getString("tier"))
        .containsExactly("default", "default");
    assertThat(run(Help.Ansi.ON, 0, "top --count 1" + admin)).startsWith("\033[H");
    assertThat(run(Help.Ansi.ON, 0, "top --once" + admin)).startsWith("Tier default");
  }

  @Test
  void failuresHaveTheirExitCodes() {
    assertThat(run(1, "top --admin http://127.0.0.1:" + Ports.free())).contains("--admin");
    assertThat(run(2, "top --count 0" + admin)).contains("at least 1");
    assertThat(run(2, "explain" + admin)).contains("KEY");

    redis.kill();
    eventually().until(() -> run(0, "status" + admin).contains("is not ready"));
    assertThat(run(3, "status --check" + admin)).contains("is not ready");
    assertThat(run(0, "explain k" + admin)).contains("Cold");
  }

  private static String run(int expectedExit, String line) {
    return run(Help.Ansi.OFF, expectedExit, line);
  }

  private static String run(Help.Ansi terminal, int expectedExit, String line) {
    return Invocation.of(
            Main.commandLine().setColorScheme(Help.defaultColorScheme(terminal)), line.split(" "))
        .expect(expectedExit);
  }
}
