package dev.heatsink.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.node.Node;
import dev.heatsink.node.NodeSettings;
import dev.heatsink.testkit.RawClient;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class SteeringIntegrationTest {
  @AutoClose
  private static final Node NODE =
      start("--rollout", "a=b:=Observe", "--limit-rate", "@@x=1", "--limit-in-flight", "@ann=3");

  @Test
  void overridesAreSetListedAndCleared() {
    long inHalfAnHour = System.currentTimeMillis() + Duration.ofMinutes(30).toMillis();
    JsonObject pin = new JsonObject(run(0, "pin é --for 30m --json"));
    assertThat(pin.getString("setBy")).isEqualTo(System.getProperty("user.name"));
    assertThat(pin.getLong("expiresAt")).isBetween(inHalfAnHour, inHalfAnHour + 60_000);
    assertThat(run(0, "explain é")).contains("pinned whenever it is read").doesNotContain("Cold");
    assertThat(run(0, "pin a=b:1")).contains("not copied while its mode is observe");
    assertThat(run(0, "unpin a=b:1 --by zoë")).contains("is unpinned until 20");
    assertThat(run(0, "rollout p: bypass --for forever --by ann")).contains("further notice");
    run(0, "rollout q: on --this-node");

    assertThat(run(0, "rollout"))
        .containsPattern("a=b:\\* +observe +this node +settings +further notice")
        .containsPattern("q:\\* +on +this node")
        .containsPattern("p:\\* +bypass +the tier +ann")
        .containsPattern("a=b:1 +unpin +the tier +zoë")
        .containsPattern("é +pin ");

    run(0, "rollout p: --clear");
    run(0, "unpin é --clear");
    assertThat(run(0, "rollout --json")).doesNotContain("p:", "é");
    assertThat(run(1, "rollout p: --clear")).contains("no such override");
  }

  @Test
  void keysOfAnyBytesCanBeNamedAsTheyArePrinted() {
    String key = "\\xac\\x00App\\\\User";
    assertThat(new JsonObject(run(0, "pin --escaped --json " + key)).getString("key"))
        .isEqualTo(key);
    run(0, "rollout --escaped " + key + " observe");
    assertThat(run(0, "rollout")).contains(key + "*");
    run(0, "pin --escaped --clear " + key);
    run(0, "rollout --escaped --clear " + key);
  }

  @Test
  void saltAndFoldSpeakJson() {
    try (RawClient client = RawClient.connect(NODE.port())) {
      client.call("SET", "views", "1");
    }
    assertThat(run(0, "salt views --json").strip()).isEqualTo("{\"key\":\"views\",\"ways\":2}");
    assertThat(new JsonObject(run(0, "fold views --json")).getBoolean("wasSalted")).isTrue();
  }

  @Test
  void aLimitReachesTheNode() {
    try (RawClient client = RawClient.connect(NODE.port())) {
      assertThat(client.pipeline(Collections.nCopies(20, List.of("GET", "@x1"))))
          .anyMatch(reply -> reply.contains("the prefix '@x' is over its limit"));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "rollout observe | give a PREFIX",
        "rollout p: off | on, observe or bypass",
        "pin k --for 5 | not a duration",
        "pin k --for forever | must expire",
        "node --rollout p*=on | leave out the *",
        "node --limit-rate p:=many | not a whole number",
        "node --limit-rate p:=0 | from 1 to",
        "node --limit-in-flight @=4 | a user needs a name",
        "node --limit-copy-memory p:=5 | not a size",
        "node --overload-delay 1ms | from 10 ms"
      })
  void misuseIsNamed(String words, String problem) {
    assertThat(run(2, words)).contains(problem);
  }

  private static Node start(String... options) {
    NodeSettings.Builder settings = NodeSettings.builder().port(0).adminPort(0).threads(1);
    TenantOptions tenants = new TenantOptions();
    new CommandLine(tenants).setExpandAtFiles(false).parseArgs(options);
    tenants.applyTo(settings);
    return Node.start(settings.build());
  }

  // A node that wrongly accepted its options would fail on the taken port, and not run for ever.
  private static String run(int exitCode, String words) {
    String where =
        words.startsWith("node")
            ? " --port " + NODE.port()
            : " --admin http://127.0.0.1:" + NODE.adminPort();
    return Invocation.of(words + where).expect(exitCode);
  }
}
