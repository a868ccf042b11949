package dev.heatsink.cli;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heatsink.testkit.Authority;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** Which of a node's settings an error names, when several of them depend on each other. */
class SettingsBlameTest {
  @TempDir static Path directory;
  private static Authority.Pair pair;

  @BeforeAll
  static void makeFiles() throws IOException {
    pair = Authority.create(directory, "ca").issue("node", "IP:127.0.0.1");
    Files.writeString(directory.resolve("junk"), "junk");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--tls-cert=nod.crt --tls-key=$key | --tls-cert: cannot read nod.crt",
        "--tls-cert=$cert --tls-key=nod.key | --tls-key: cannot read nod.key",
        "--tls-cert=nod.crt --tls-key=nod | --tls-cert: cannot read nod.crt",
        "--tls-cert=$junk.crt --tls-key=$key | --tls-cert: cannot read",
        "--tls-cert=$cert HEATSINK_TLS_KEY=nod.key | HEATSINK_TLS_KEY: cannot read nod.key",
        "--tls-key=nod.key HEATSINK_TLS_CERT=$cert | --tls-key: cannot read nod.key",
        "--tls-cert=-----BEGIN --tls-key=$key | --tls-cert: give the name of a PEM file",
        "--tls-cert=$cert --tls-key=-----BEGIN | --tls-key: give the name of a PEM file",
        "--tls-cert=$junk --tls-key=$key | --tls-cert and --tls-key: cannot use",
        "--tls-client-ca=$junk HEATSINK_TLS_CERT=$cert HEATSINK_TLS_KEY=$key | --tls-client-ca: ",
        "--origin-cert=nod.crt --origin-key=$key | --origin-cert: cannot read nod.crt",
        "--origin-ca=nod.ca --origin-cert=$cert --origin-key=$key | --origin-ca: cannot read",
        "--tls-cert=$cert --admin-host=a | --tls-cert: tls-cert and tls-key go together",
        "--bind=0.0.0.0 --tls-cert=$cert --tls-key=$key --admin-host=a | --bind: a node that",
        "--bind=0.0.0.0 --port=7 --cluster-port=7 HEATSINK_ORIGIN=embedded | --cluster-port: "
      })
  void theErrorNamesWhatIsWrong(String settings, String start) {
    List<String> words =
        Arrays.stream(settings.split(" ")).map(SettingsBlameTest::withFiles).toList();
    Map<String, String> environment = new HashMap<>();
    words.stream()
        .filter(word -> !word.startsWith("--"))
        .map(word -> word.split("=", 2))
        .forEach(variable -> environment.put(variable[0], variable[1]));
    NodeCommand node = new NodeCommand();
    new CommandLine(node)
        .parseArgs(words.stream().filter(word -> word.startsWith("--")).toArray(String[]::new));

    assertThatThrownBy(() -> node.settings(environment))
        .isInstanceOf(ParameterException.class)
        .hasMessageStartingWith(start);
  }

  private static String withFiles(String word) {
    return word.replace("$cert", pair.certificate().toString())
        .replace("$key", pair.key().toString())
        .replace("$junk", directory.resolve("junk").toString());
  }
}
