package dev.heatsink.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.node.NodeSettings;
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
class SettingsPageTest {
  private static final Path PAGE = Path.of("../docs/settings.md");

  private final NodeCommand node = new NodeCommand();
  private final CommandLine command = new CommandLine(node);

  @Test
  void theTableListsEachSettingAndNoOther() throws IOException {
    String table = Files.readString(PAGE).split("## Every setting")[1].split("\n## ")[0];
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
    String example = Files.readString(PAGE).split("```yaml\n")[1].split("```")[0];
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
    assertThat(load(Path.of("../docker/kubernetes/heatsink.yaml")))
        .hasFieldOrPropertyWithValue("threads", 2);
  }

  private NodeSettings load(Path file) {
    command.parseArgs("--config", file.toString());
    return node.settings(Map.of());
  }
}
