package dev.heatsink.testkit.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A program that a shell example calls, with its arguments as the shell would pass them.
 *
 * @param place that of the example
 */
public record Call(String place, String program, List<String> arguments) {
  /** What an example may call. Add a program only together with a test that takes its calls. */
  private static final String PROGRAMS =
      "./heatsink dist/bin/heatsink redis-cli redis-benchmark curl scripts/bench scripts/faults"
          + " scripts/fuzz scripts/test docker kubectl mvn mkdir openssl tar timeout";

  // Each program is a function that writes its words to descriptor 3, and there is no PATH.
  private static final String STUBS =
      Stream.of(PROGRAMS.split(" "))
          .map("%1$s() { printf '%%s\\0' %1$s \"$@\" >&3; echo >&3; }\n"::formatted)
          .collect(joining("", "set -euf; PATH=/nowhere; exec 3>calls\n", ""));

  /**
   * Has bash read an example in a scratch directory, without running any program.
   *
   * @throws IllegalStateException if bash complains, as it does of an unknown program
   */
  static List<Call> allIn(Example example) {
    try {
      Path scratch = Files.createTempDirectory("heatsink-manual");
      try {
        return record(example, scratch);
      } finally {
        try (Stream<Path> files = Files.walk(scratch)) {
          files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the arguments as a {@code main} method takes them. */
  public String[] toArray() {
    return arguments.toArray(String[]::new);
  }

  @Override
  public String toString() {
    return place + ": " + program + " " + String.join(" ", arguments);
  }

  private static List<Call> record(Example example, Path scratch) throws IOException {
    Files.createDirectory(scratch.resolve("docker")); // for an example's redirection
    String inOrder = example.text().replace(" &\n", "\n");
    Process bash =
        new ProcessBuilder("bash", "-c", STUBS + inOrder).directory(scratch.toFile()).start();
    String complaints = new String(bash.getErrorStream().readAllBytes(), UTF_8);
    if (bash.onExit().join().exitValue() != 0 || !complaints.isEmpty()) {
      throw new IllegalStateException(example + ": " + complaints);
    }
    return Files.readAllLines(scratch.resolve("calls")).stream()
        .map(line -> List.of(line.split("\0", -1)))
        .map(words ->
            new Call(example.place(), words.getFirst(), words.subList(1, words.size() - 1)))
        .toList();
  }
}
