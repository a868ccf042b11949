package dev.heatsink.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The three sources of settings, on a command with one option of each kind. */
class SettingsTest {
  private static final String FILE = "admin-port: 1\nquiet: true\nrollout:\n  'é:': on\n";

  @TempDir Path directory;
  private final Map<String, String> environment = new HashMap<>();
  private final StringWriter warnings = new StringWriter();

  @Command(modelTransformer = SecretFiles.class)
  static final class Sample {
    @Option(names = "--config", paramLabel = "FILE")
    String config;

    @Option(names = "--port")
    int port;

    @Option(names = "--admin-port")
    int adminPort;

    @Option(names = "--quiet")
    boolean quiet;

    @Mixin Part part = new Part();

    Sample checked() {
      if (port < 0 || adminPort < 0 || part.rollout.contains("b:=sideways")) {
        throw new IllegalArgumentException("out of range");
      }
      return this;
    }
  }

  static final class Part {
    @Option(names = "--admin", paramLabel = "URL")
    String admin;

    @Option(names = "--admin-token", paramLabel = "TOKEN")
    String token;

    @Option(names = "--tls-cert", paramLabel = "FILE")
    Path certificate;

    @Option(names = "--rollout", paramLabel = "[PREFIX=]MODE")
    List<String> rollout = new ArrayList<>();

    @Option(names = "--origins", paramLabel = "NAME=URI")
    List<String> origins = new ArrayList<>();
  }

  @Test
  void anOptionBeatsAVariableAndAVariableTheFile() throws IOException {
    config("port: 1\nadmin-port: 1\nadmin-token: file\nquiet: on\nrollout: {a: on, b: on}");
    environment.putAll(Map.of("HEATSINK_PORT", "2", "HEATSINK_ADMIN_PORT", "2"));
    Sample sample = resolve("--port", "3", "--quiet=false", "--rollout", "bypass");
    assertThat(List.of(sample.port, sample.adminPort, sample.part.token, sample.quiet))
        .containsExactly(3, 2, "file", false);
    assertThat(sample.part.rollout).containsExactly("bypass");
  }

  static Stream<byte[]> savedFiles() {
    return Stream.of(
        FILE.getBytes(UTF_8),
        ("\uFEFF" + FILE.replace("\n", "\r\n")).getBytes(UTF_8),
        ("\uFEFF" + FILE.replace("\n", "\r\n")).getBytes(UTF_16LE),
        ("\uFEFF" + FILE).getBytes(UTF_16BE),
        ("---\n# note\n" + FILE.replace("\n", "  \n\n")).getBytes(UTF_8),
        FILE.replace("admin-port", "ADMIN_PORT").replace("true", "Yes").getBytes(UTF_8),
        FILE.replace("admin-port", "adminPort").replace("true", "ON").getBytes(UTF_8),
        "{\"admin-port\": \"01\", \"quiet\": true, \"rollout\": [\"é:=on\"]}".getBytes(UTF_8));
  }

  @ParameterizedTest
  @MethodSource("savedFiles")
  void aFileMeansTheSameHoweverItWasSaved(byte[] content) throws IOException {
    environment.put("HEATSINK_CONFIG", write("heatsink.yaml", content));
    Sample sample = resolve();
    assertThat(List.of(sample.adminPort, sample.quiet, sample.part.rollout))
        .containsExactly(1, true, List.of("é:=on"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "# nothing yet\n", "---\n", "rollout:\n#  a: on\n", "quiet: off"})
  void aFileMaySetNothing(String content) throws IOException {
    config(content);
    assertThat(resolve())
        .usingRecursiveComparison()
        .ignoringFields("config")
        .isEqualTo(new Sample());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "port: 1~admin-prot: 2 | :2: there is no setting 'admin-prot'; the nearest is 'admin-port'",
        "token: hunter2 | :1: there is no such setting; the nearest is 'admin-token'",
        "hunter2: 1 | :1: there is no such setting",
        "port: 1~~PORT: 2 | :3: port: line 1 sets this too",
        "rollout:~  a: on~  a: on | :3: rollout: line 2 sets this too",
        "quiet: no~port: 1~admin-port: -1 | :3: admin-port: out of range",
        "rollout:~  'a:': on~  'b:': sideways~  'c:': on | :3: rollout: out of range",
        "quiet: no~port: many | :2: port: 'many' is not a whole number",
        "quiet: perhaps | :1: quiet: it must be true or false",
        "port: | :1: port: the value is missing",
        "port: [1, 2] | :1: port: one value belongs here",
        "rollout: &loop [*loop] | :1: rollout: one value belongs here",
        "rollout:~\ta: on | :2: a tab cannot stand here",
        "port: 1~  hunter2 | :1: port: the value must be one line",
        "port: 1~---~port: 2 | :2: a second document",
        "admin-token:hunter2 | :1: write each setting as 'name: value'",
        "port: 1~admin-token:hunter2~quiet: on | :2: this is not YAML",
        "admin-token: \"hunter2~port: 1~quiet: on | :1: this is not YAML",
        "admin-token: *hunter2 | :1: this is not YAML",
        "admin-token: !hunter2 x | :1: admin-token: put a value that starts with ! in quotes",
        "port: 1~admin-token: hunter2\u0007x | :2: it has a control character",
        "admin-token-file: hunter2 | :1: admin-token-file: there is no such file",
        "admin-token: hunter2~admin-token-file: x | :2: admin-token-file: admin-token is set too",
        "config: other.yaml | :1: there is no such setting"
      })
  void aMistakeIsNamedWithItsLineAndNoSecret(String lines, String problem) throws IOException {
    config(lines.replace('~', '\n'));
    assertRefused("heatsink.yaml" + problem);
  }

  @Test
  void aFileThatCannotBeReadIsNamed() throws IOException {
    environment.put("HEATSINK_CONFIG", directory.resolve("heatsink.yaml").toString());
    assertRefused("heatsink.yaml: there is no such file");
    write("heatsink.yaml", FILE.getBytes(ISO_8859_1));
    assertRefused("save it as UTF-8");
    config("#".repeat((1 << 20) + 1));
    assertRefused("larger than 1 MiB");
    config("[".repeat(100_000));
    assertRefused("nested too deeply");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "HEATSINK_PORT | -1 | out of range",
        "HEATSINK_PROT | 1 | there is no such setting; the nearest is HEATSINK_PORT",
        "HEATSINK_ADMIN_TOKEN | '' | it is empty",
        "HEATSINK_ADMIN_TOKEN_FILE | hunter2 | there is no such file",
        "HEATSINK_ROLLOUT | a=on,b=on | put spaces between its entries",
        "HEATSINK_ORIGINS | a=redis://:hunter2@a,b=redis://b | put spaces between its entries"
      })
  void aWrongVariableIsNamed(String name, String value, String problem) {
    environment.put(name, value);
    assertRefused(name + ": " + problem);
  }

  @Test
  void kubernetesServicesAndEmptyVariablesAreNoSettings() throws IOException {
    config("port: 1\nadmin-port: 2\nquiet: on");
    environment.put("HEATSINK_QUIET", "");
    for (String service : List.of("HEATSINK", "HEATSINK_ADMIN", "HEATSINK_REDIS")) {
      environment.put(service + "_PORT", "tcp://10.0.0.1:6380");
      environment.put(service + "_PORT_6380_TCP_PORT", "6380");
      environment.put(service + "_SERVICE_HOST", "10.0.0.1");
      environment.put(service + "_SERVICE_PORT_REDIS", "6380");
    }
    Sample sample = resolve();
    assertThat(List.of(sample.port, sample.adminPort, sample.quiet)).containsExactly(1, 2, true);
    assertThat(warnings.toString()).isEmpty();
  }

  @Test
  void anApplicationsVariableOnlyWarns() {
    environment.put("HEATSINK_URI", "heatsink://:hunter2@host");
    resolve();
    assertThat(warnings.toString())
        .contains("HEATSINK_URI is no setting")
        .doesNotContain("hunter2");
  }

  @Test
  void pairsReadAlikeFromEverySource() throws IOException {
    List<String> pairs = List.of("a=redis://:x=y@a", "b=redis-sentinel://b:1,c:2#main");
    config("origins:\n  a: redis://:x=y@a\n  b: redis-sentinel://b:1,c:2#main\nrollout: {'': off}");
    assertThat(resolve().part.origins).isEqualTo(pairs);
    assertThat(resolve().part.rollout).containsExactly("off");
    environment.clear();
    assertThat(resolve("--origins", pairs.get(0), "--origins=" + pairs.get(1)).part.origins)
        .isEqualTo(pairs);
    String lines = write("origins", String.join("\r\n", pairs).getBytes(UTF_8));
    assertThat(resolve("--origins-file", lines).part.origins).isEqualTo(pairs);
    environment.put("HEATSINK_ORIGINS", String.join(" ", pairs));
    assertThat(resolve().part.origins).isEqualTo(pairs);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--port", "-x", "@token", "${user.name}", "a$$b$", "a=b, c", "\"q\""})
  void aSecretComesFromItsFileAsItIs(String secret) throws IOException {
    String file = write("token", ("\uFEFF" + secret + "\r\n").getBytes(UTF_16LE));
    config("admin-token-file: token\ntls-cert: cert.pem");
    assertThat(resolve().part.token).isEqualTo(secret);
    assertThat(resolve().part.certificate).isEqualTo(directory.resolve("cert.pem"));
    environment.put("HEATSINK_ADMIN_TOKEN_FILE", file);
    assertThat(otherCommand().token).isEqualTo(secret);
  }

  @Test
  void aSecretAndItsFileAreOneSetting() throws IOException {
    config("admin-token-file: missing");
    environment.put("HEATSINK_ADMIN_TOKEN", "variable");
    assertThat(resolve().part.token).isEqualTo("variable");
    String file = write("token", "option\n".getBytes(UTF_8));
    assertThat(resolve("--admin-token-file", file).part.token).isEqualTo("option");
    write("token", "hunter2\nhunter2\n".getBytes(UTF_8));
    assertRefused("must hold one line", "--admin-token-file", file);
  }

  @Test
  void otherCommandsTakeOnlyTheWayToANode() {
    environment.put("HEATSINK_ADMIN", "http://a");
    environment.put("HEATSINK_ORIGINS", "a=redis://a");
    assertThat(otherCommand().admin).isEqualTo("http://a");
    assertThat(otherCommand("--admin", "http://b").admin).isEqualTo("http://b");
    assertThat(otherCommand().origins).isEmpty();
    environment.put("HEATSINK_ADMIN_TOKEN_FILE", "hunter2");
    assertThatThrownBy(this::otherCommand)
        .isInstanceOf(ParameterException.class)
        .hasMessage("HEATSINK_ADMIN_TOKEN_FILE: there is no such file");
  }

  @Test
  void onlyTheDoctorTakesTheNodesOrigin() {
    @Command(name = "doctor")
    class Doctor {
      @Option(names = "--origin", required = true)
      String origin;
    }
    class Demo {
      @Option(names = "--origin")
      String origin;
    }
    environment.put("HEATSINK_ORIGIN", "redis://a");
    assertThat(parse(new Doctor()).origin).isEqualTo("redis://a");
    assertThat(parse(new Demo()).origin).isNull();
  }

  private Part otherCommand(String... options) {
    return parse(new Part(), options);
  }

  private <C> C parse(C command, String... options) {
    new CommandLine(command).setDefaultValueProvider(new Variables(environment)).parseArgs(options);
    return command;
  }

  private void assertRefused(String problem, String... options) {
    assertThatThrownBy(() -> resolve(options))
        .isInstanceOf(ParameterException.class)
        .hasMessageContaining(problem)
        .hasMessageNotContaining("hunter2");
  }

  private Sample resolve(String... options) {
    CommandLine command = new CommandLine(new Sample()).setErr(new PrintWriter(warnings, true));
    command.parseArgs(options);
    return Settings.resolve(command.getCommandSpec(), environment, Sample::new, Sample::checked);
  }

  private void config(String content) throws IOException {
    environment.put("HEATSINK_CONFIG", write("heatsink.yaml", content.getBytes(UTF_8)));
  }

  private String write(String name, byte[] content) throws IOException {
    return Files.write(directory.resolve(name), content).toString();
  }
}
