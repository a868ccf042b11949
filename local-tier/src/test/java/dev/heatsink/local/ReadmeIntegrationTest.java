package dev.heatsink.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadmeIntegrationTest {
  private static final Pattern EXAMPLE =
      Pattern.compile("## From Java\\R.*?```java\\R(.*?)```", Pattern.DOTALL);

  @Test
  void theJavaExampleRunsAsItIsPrinted(@TempDir Path directory) throws Exception {
    Matcher example = EXAMPLE.matcher(Files.readString(Path.of("..", "README.md")));
    assertThat(example.find()).as("the README has its example").isTrue();
    Path source = Files.writeString(directory.resolve("Shop.java"), example.group(1));
    Path output = directory.resolve("output");
    Path errors = directory.resolve("errors");
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = System.getProperty("java.class.path");

    try (LocalTier tier = LocalTier.start()) {
      tier.client().counter("views:42").add(41);
      Process process =
          new ProcessBuilder(java, "-cp", classPath, source.toString(), tier.uri())
              .redirectOutput(output.toFile())
              .redirectError(errors.toFile())
              .start();
      try {
        int status = process.waitFor();
        assertThat(status).as("%s", Files.readString(errors)).isZero();
      } finally {
        process.destroyForcibly();
      }
    }
    assertThat(Files.readAllLines(output)).containsExactly("a viral product has 42 views");
  }
}
