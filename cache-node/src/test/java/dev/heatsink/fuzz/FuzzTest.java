package dev.heatsink.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.Jazzer;
import dev.heatsink.testkit.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs Jazzer on the {@link Targets}: briefly and from a fixed seed, or for as long as {@code
 * scripts/fuzz} says. It gets a process of its own, since it rewrites the classes that it loads.
 */
class FuzzTest {
  private static final long SECONDS = Long.getLong("fuzz.seconds", 0);
  private static final int QUICK_RUNS = 5000;
  private static final int GRACE_SECONDS = 120;

  @Test
  @Timeout(value = 1, unit = TimeUnit.DAYS) // the process is given its own limit
  void noInputBreaksAParser(@TempDir Path corpus) throws IOException, InterruptedException {
    assertThat(Targets.CHOSEN).as("targets with that name").isNotEmpty();
    writeSeeds(corpus);
    Path findings = Files.createDirectories(Path.of("target", "fuzz").toAbsolutePath());
    Path log = findings.resolve("log");

    Process jazzer =
        new ProcessBuilder(commandLine(corpus))
            .directory(findings.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    jazzer.waitFor(SECONDS + GRACE_SECONDS, TimeUnit.SECONDS);
    int status = jazzer.destroyForcibly().waitFor();

    List<String> lines = Files.readAllLines(log, ISO_8859_1);
    String outcome = String.join("\n", lines.subList(Math.max(0, lines.size() - 60), lines.size()));
    assertThat(status)
        .as("Jazzer's status, with its findings in %s:%n%s", findings, outcome)
        .isZero();
    assertThat(lines).anyMatch(line -> line.matches(".*DONE +cov: \\d\\d.*"));
  }

  private static void writeSeeds(Path corpus) throws IOException {
    for (int target = 0; target < Targets.CHOSEN.size(); target++) {
      List<String> seeds = Targets.CHOSEN.get(target).seeds();
      for (int seed = 0; seed < seeds.size(); seed++) {
        Files.writeString(
            corpus.resolve(target + "-" + seed), (char) target + seeds.get(seed), ISO_8859_1);
      }
    }
  }

  private static List<String> commandLine(Path corpus) {
    List<String> words = new ArrayList<>();
    words.add(Jvm.JAVA);
    words.addAll(List.of("-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    words.add("-D" + Targets.ONLY + "=" + System.getProperty(Targets.ONLY, ""));
    words.addAll(List.of("-cp", System.getProperty("java.class.path"), Jazzer.class.getName()));
    words.add("--target_class=" + Targets.class.getName());
    words.add("--instrumentation_includes=dev.heatsink.**");
    words.add("--custom_hook_includes=dev.heatsink.**");
    words.addAll(List.of("-max_len=2048", "-timeout=20"));
    // The heap is the limit. Linux counts this JVM's peak as the child's, whatever the child takes.
    words.add("-rss_limit_mb=0");
    words.addAll(
        SECONDS > 0
            ? List.of("-max_total_time=" + SECONDS)
            : List.of("-seed=1", "-runs=" + QUICK_RUNS));
    words.add(corpus.toString());
    return words;
  }
}
