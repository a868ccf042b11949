package dev.heatsink.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.node.NodeSettings;
import dev.heatsink.testkit.manual.Example;
import dev.heatsink.testkit.manual.Example.Language;
import dev.heatsink.testkit.manual.Manual;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** Holds docs/settings.md, and the settings that docker/ ships, to the node's options. */
class ManualSettingsTest {
  private final NodeCommand node = new NodeCommand();
  private final CommandLine command = new CommandLine(node);

  @Test
  void theTableListsEachSettingAndNoOther() {
    String table = Manual.page("docs/settings.md").section("Every setting");
    List<String> listed =
        table
            .lines()
            .filter(line -> line.startsWith("| `"))
            .flatMap(row -> Pattern.compile("`([a-z-]+)").matcher(row.split("\\|")[1]).results())
            .map(name -> name.group(1))
            .toList();
    assertThat(listed)
        .containsExactlyInAnyOrderElementsOf(
            Setting.allOf(command.getCommandSpec()).stream().map(Setting::name).toList());
  }

  @Test
  void theExampleLoads(@TempDir Path directory) throws IOException {
    List<Example> examples = Manual.examples(Language.YAML);
    assertThat(examples).as("the YAML examples, of which this test knows one").hasSize(1);
    String example = examples.getFirst().text();
    Files.writeString(directory.resolve("origin.secret"), "redis://:pw@127.0.0.1:7000\n");
    NodeSettings settings = load(Files.writeString(directory.resolve("heatsink.yaml"), example));
    assertThat(settings)
        .extracting("origin.credentials", "tier", "maxStaleness")
        .containsExactly(
            List.of("default", "pw"),
            "shop",
            Map.of("", Duration.ofMillis(100), "product:", Duration.ofSeconds(2)));
    assertThat(settings).extracting("origins").hasToString("{carts=redis://10.0.0.7:6379}");
  }

  @Test
  void theSettingsForKubernetesLoad() {
    assertThat(load(Manual.ROOT.resolve("docker/kubernetes/heatsink.yaml")))
        .hasFieldOrPropertyWithValue("threads", 2);
  }

  private NodeSettings load(Path file) {
    command.parseArgs("--config", file.toString());
    return node.settings(Map.of());
  }
}
