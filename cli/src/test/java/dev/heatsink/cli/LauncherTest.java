package dev.heatsink.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The two launch scripts, with a java that prints its arguments and an mvn that makes a jar. */
class LauncherTest {
  private static final String LAUNCHER = "cli/src/main/dist/bin/heatsink";

  @TempDir Path directory;
  private Path checkout;
  private Path link;
  private String locale = "POSIX";

  @BeforeEach
  void makeACheckoutWithSpacesAndALinkToIt() throws IOException {
    checkout = directory.toRealPath().resolve("my checkout");
    for (String module : "sketch core cache-node client-sdk local-tier assess cli".split(" ")) {
      Files.createDirectories(checkout.resolve(module + "/src/main"));
      Files.createFile(checkout.resolve(module + "/pom.xml"));
    }
    Files.createFile(checkout.resolve("pom.xml"));
    Files.createDirectories(checkout.resolve(LAUNCHER).getParent());
    for (String script : List.of("heatsink", LAUNCHER)) {
      Files.copy(Path.of("..", script), checkout.resolve(script), COPY_ATTRIBUTES);
    }
    link = Files.createSymbolicLink(directory.resolve("link"), Path.of("my checkout/heatsink"));
    program(
        "mvn",
        "mkdir -p cli/target/lib; touch cli/target/heatsink.jar cli/target/lib/heatsink-core.jar");
    java("25.0.3+9-LTS");
  }

  @Test
  void argumentsArriveWhole() throws IOException {
    assertThat(run(0, "salt", "a *", "").lines())
        .contains("-Da=*", "-Xmx1g")
        .endsWith("-jar", checkout + "/cli/target/heatsink.jar", "salt", "a *", "");
  }

  @Test
  void nettyGetsTheOptionsThatTestNodesGet() throws IOException {
    assertThat(run(0).lines()).containsAll(Jvm.NETTY_OPTIONS);
  }

  @Test
  void savedClassesAreUsedOnceTheyAreThere() throws IOException {
    assertThat(run(0)).doesNotContain("SharedArchiveFile");
    Path classes = Files.createFile(checkout.resolve("cli/target/lib/classes.jsa"));
    assertThat(run(0)).contains("-XX:SharedArchiveFile=" + classes);
  }

  @Test
  void javaIsNeverLeftWithALocaleThatKnowsOnlyAscii() throws IOException {
    assertThat(run(0)).contains("locale C.UTF-8");
    locale = "fr_FR.ISO-8859-1";
    assertThat(run(0)).contains("locale fr_FR.ISO-8859-1");
  }

  @Test
  void anOldOrMissingJavaIsNamed() throws IOException {
    java("1.8.0_452-b09");
    assertThat(run(1)).contains("Java 25 or later is needed", "is Java 8");
    java("17.0.15+6");
    assertThat(run(1)).contains("is Java 17");
    Files.delete(directory.resolve("bin/java"));
    assertThat(run(1)).contains("cannot run", "JAVA_HOME");
  }

  @Test
  void onlyAChangeOfContentRebuilds() throws IOException {
    Path source = Files.writeString(checkout.resolve("core/src/main/A.java"), "a");
    assertThat(run(0)).contains("Building");
    Files.setLastModifiedTime(source, FileTime.from(Instant.parse("2099-01-01T00:00:00Z")));
    assertThat(run(0)).doesNotContain("Building");
    Files.setLastModifiedTime(Files.writeString(source, "b"), FileTime.fromMillis(0));
    assertThat(run(0)).contains("Building");
    Files.delete(source);
    assertThat(run(0)).contains("Building");
    assertThat(run(0)).doesNotContain("Building");
  }

  @Test
  void whatMavenHasPackagedIsNotBuiltAgain() throws IOException {
    Files.createDirectories(checkout.resolve("cli/target"));
    Files.createFile(checkout.resolve("cli/target/heatsink-1.tar.gz"));
    assertThat(run(0)).doesNotContain("Building");
  }

  private void java(String version) throws IOException {
    program(
        "java",
        """
        [ "$1" != -fullversion ] || { echo 'openjdk full version "%s"' >&2; exit; }
        printf '%%s\\n' "locale $LC_ALL" "$@"
        """
            .formatted(version));
  }

  private void program(String name, String script) throws IOException {
    Path file = Files.createDirectories(directory.resolve("bin")).resolve(name);
    assertThat(Files.writeString(file, "#!/bin/sh\n" + script).toFile().setExecutable(true))
        .isTrue();
  }

  private String run(int exitCode, String... arguments) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(link.toString()).redirectErrorStream(true);
    builder.command().addAll(List.of(arguments));
    builder.environment().put("JAVA_HOME", directory.toString());
    builder.environment().put("LC_ALL", locale);
    builder.environment().put("JAVA_OPTS", "-Da=* -Xmx1g");
    builder.environment().put("PATH", directory.resolve("bin") + ":" + System.getenv("PATH"));
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.onExit().join().exitValue()).as(output).isEqualTo(exitCode);
    return output;
  }
}
