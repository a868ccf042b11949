package dev.heatsink.local;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.partitioningBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.manual.Example;
import dev.heatsink.testkit.manual.Example.Language;
import dev.heatsink.testkit.manual.Manual;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs each Java example of the manual, which is imports and then statements, against a fresh node.
 * It must print what its {@code // prints} comments say.
 */
class ManualIntegrationTest {
  private static final Pattern PRINTS = Pattern.compile("// prints (.*)");

  @AutoClose private final LocalTier tier = LocalTier.start();
  @TempDir Path directory;

  @ParameterizedTest
  @MethodSource
  void theExamplePrintsWhatItSays(Example example) throws Exception {
    compile(example);
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    URL[] classes = {directory.toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(classes, getClass().getClassLoader())) {
      loader
          .loadClass("Example")
          .getMethod("run", PrintStream.class)
          .invoke(null, new PrintStream(output));
    }
    assertThat(output.toString().lines())
        .as("what %s prints", example)
        .isNotEmpty()
        .isEqualTo(PRINTS.matcher(example.text()).results().map(line -> line.group(1)).toList());
  }

  static List<Example> theExamplePrintsWhatItSays() {
    return Manual.examples(Language.JAVA);
  }

  private void compile(Example example) throws IOException {
    Map<Boolean, String> parts =
        example
            .text()
            .replace("heatsink://127.0.0.1:6380", tier.uri())
            .replace("System.out", "out")
            .lines()
            .collect(partitioningBy(line -> line.startsWith("import "), joining("\n")));
    assertThat(parts.get(false).replace(tier.uri(), "")).as("other nodes").doesNotContain("://");
    String source =
        """
        %s
        public class Example {
          public static void run(java.io.PrintStream out) throws Exception {
            %s
          }
        }
        """
            .formatted(parts.get(true), parts.get(false));
    String file = Files.writeString(directory.resolve("Example.java"), source).toString();
    String classPath = System.getProperty("java.class.path");
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, errors, errors, "-proc:none", "-cp", classPath, file);
    assertThat(status).as("%s%n%s", example, errors).isZero();
  }
}
