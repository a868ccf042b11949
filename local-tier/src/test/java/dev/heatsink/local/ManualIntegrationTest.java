package dev.heatsink.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.Jvm;
import dev.heatsink.testkit.manual.Example;
import dev.heatsink.testkit.manual.Example.Language;
import dev.heatsink.testkit.manual.Manual;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs each Java example of the manual, which is a whole source file, against a fresh node. It must
 * print what its {@code // prints} comments say.
 */
class ManualIntegrationTest {
  private static final Pattern PRINTS = Pattern.compile("// prints (.*)");

  @AutoClose private final LocalTier tier = LocalTier.start();
  @TempDir Path directory;

  @ParameterizedTest
  @MethodSource
  void theExamplePrintsWhatItSays(Example example) throws Exception {
    assertThat(run(example).lines())
        .as("what %s prints", example)
        .isNotEmpty()
        .isEqualTo(PRINTS.matcher(example.text()).results().map(line -> line.group(1)).toList());
  }

  static List<Example> theExamplePrintsWhatItSays() {
    return Manual.examples(Language.JAVA);
  }

  private String run(Example example) throws IOException {
    String source = example.text().replace("heatsink://127.0.0.1:6380", tier.uri());
    assertThat(source.replace(tier.uri(), "")).as("other nodes").doesNotContain("://");
    Path errors = directory.resolve("errors");
    Process java =
        new ProcessBuilder(
                Jvm.JAVA,
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Files.writeString(directory.resolve("Example.java"), source).toString())
            .redirectError(errors.toFile())
            .start();
    String output = new String(java.getInputStream().readAllBytes(), UTF_8);
    assertThat(java.onExit().join().exitValue()).as(Files.readString(errors)).isZero();
    return output;
  }
}
