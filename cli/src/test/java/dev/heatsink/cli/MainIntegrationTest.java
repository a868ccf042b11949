package dev.heatsink.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.Ports;
import dev.heatsink.testkit.RedisServer;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MainIntegrationTest {
  private final StringWriter output = new StringWriter();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "--max-staleness 500 | '500' is not a duration",
        "--max-staleness a=-1s | '-1s' is not a duration",
        "--rollout cart:=bypass,user:=observe | looks like several entries",
        "--max-staleness 100ms;product:=2s | looks like several entries",
        "--limit-rate tenant:7:=5000,@reports=200 | looks like several entries",
        "--limit-rate @reports\t=200 | leave out the spaces",
        "--copy-memory 1tb | '1tb' is not a size",
        "--port 70000 | a port must be from 0 to 65535",
        "--tier a:b | --tier: a name must have",
        "--zone é | --zone: a name must have",
        "--weight 0 | a weight must be from 1 to 1000",
        "--advertise host:6380 | without a port",
        "--advertise 0.0.0.0 | no client can connect",
        "--origin redis-sentinel://:secret@a,b | #name",
        "--origin redis://:secret@a:1,b:2 | the origin must be",
        "--origin redis://:p@secret#1@127.0.0.1 | %-encoded",
        "--origin redis://127.0.0.1?ssl=true | takes no options",
        "--max-staleness product:*=1s | leave out the *",
        "--cluster-port 6380 | cluster-port must differ",
        "--threads 0 | threads must be from 1",
        "--origin 127.0.0.1:6379 | must be 'embedded' or redis://",
        "--origin redis://:secret@127.0.0.1/3 | cannot name a database",
        "--origin redis://:secret^@127.0.0.1 | %-encoded",
        "--origin redis://:secret@127.0.0.1:x | redis://",
        "--orign redis://:secret@127.0.0.1 | --origin",
        "--admin-tokn secret | there is no option '--admin-tokn'",
        "--prot=secret | there is no option '--prot'; the nearest is '--port'",
        "--port 0 secret | an argument too many",
        "--port --origin=secret | Expected parameter for option '--port'",
        "--bind redis://:secret@[ | not a known address",
        "--origins redis://:secret@127.0.0.1 | --origins: each origin needs a name",
        "--origins redis://:secret=@127.0.0.1 | --origins: a name must have",
        "--origins a=redis://a --origins a=redis://:secret@b | a name of its own",
        "--origin-file redis://:secret@127.0.0.1 | --origin-file: there is no such file",
        "--bind 0.0.0.0 | needs an origin"
      })
  void misuseIsNamedWithoutQuotingPasswords(String options, String problem) {
    assertThat(run("node " + options)).isEqualTo(2);
    assertThat(output.toString()).contains(problem).doesNotContain("secret");
  }

  @Test
  void bytesThatTheLocaleCouldNotReadAreNoticed() {
    String garbled = new String("café:".getBytes(UTF_8), US_ASCII);
    assertThat(Main.isGarbled(List.of("move", garbled), Map.of())).isTrue();
    assertThat(Main.isGarbled(List.of("node"), Map.of("HEATSINK_ROLLOUT", garbled))).isTrue();
    assertThat(Main.isGarbled(List.of("move", "café:"), Map.of("OTHER", garbled))).isFalse();
  }

  @Test
  void aMisspeltCommandIsNamed() {
    assertThat(run("stauts")).isEqualTo(2);
    assertThat(output.toString()).contains("no command 'stauts'; the nearest is 'status'");
  }

  @Test
  void theVersionNamesTheJava() {
    assertThat(run("--version")).isZero();
    assertThat(output.toString()).startsWith("heatsink ").contains("Java " + Runtime.version());
  }

  @Test
  void aTakenPortIsNamed() {
    try (RedisServer redis = RedisServer.start()) {
      assertThat(run("node --admin-port 0 --port " + redis.port())).isEqualTo(1);
      assertThat(output.toString()).contains(":" + redis.port(), "choose another --port");
    }
  }

  @Test
  void anOriginWithoutAPasswordIsNotOpenedToTheNetwork() {
    assertStartFails(
        RedisServer.start(), "--bind 0.0.0.0 --origin redis://", "--allow-passwordless");
  }

  @Test
  void aWrongPasswordInTheUriIsNamed() {
    assertStartFails(
        RedisServer.start("--requirepass", "right"),
        "--origin redis://:secret@",
        "refuses the user or password");
  }

  @Test
  void aClusterThatWillNotShowItsSlotsStopsTheStart() {
    String options =
        "--cluster-enabled yes --cluster-port %d --user default on nopass +@all -cluster";
    assertStartFails(
        RedisServer.start(options.formatted(Ports.free()).split(" ")),
        "--origin redis://",
        "CLUSTER NODES");
  }

  @Test
  void quantitiesHaveUnits() {
    assertThat(Quantities.duration("1.5S")).isEqualTo(Duration.ofMillis(1500));
    assertThat(Quantities.duration("0")).isZero();
    assertThat(Quantities.bytes("64MB")).isEqualTo(64 << 20);
  }

  private void assertStartFails(RedisServer redis, String optionsBeforeHost, String problem) {
    try (redis) {
      String options = optionsBeforeHost + "127.0.0.1:" + redis.port();
      assertThat(run("node --port 0 --admin-port 0 " + options)).isEqualTo(1);
      assertThat(output.toString()).contains(problem).doesNotContain("secret");
    }
  }

  private int run(String line) {
    PrintWriter writer = new PrintWriter(output, true);
    return Main.commandLine().setOut(writer).setErr(writer).execute(line.split(" "));
  }
}
