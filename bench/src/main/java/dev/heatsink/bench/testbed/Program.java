package dev.heatsink.bench.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** A program that the benchmark needs, and how to get it. */
public record Program(String name, String remedy) {
  public static final Program REDIS =
      new Program(
          System.getenv().getOrDefault("REDIS_SERVER", "redis-server"),
          "install Redis (apt install redis-server), or give its path in REDIS_SERVER");
  public static final Program TWEMPROXY =
      new Program("nutcracker", "install twemproxy (apt install nutcracker)");
  public static final Program TASKSET =
      new Program("taskset", "it needs Linux and util-linux (apt install util-linux)");
  public static final Program LAUNCHER =
      new Program(
          System.getProperty("heatsink.launcher", "heatsink"),
          "run scripts/bench from a complete checkout");

  /** Returns a program that the user has named, by its path or as the PATH knows it. */
  public static Program named(String name) {
    String path = name.contains("/") ? Path.of(name).toAbsolutePath().toString() : name;
    return new Program(path, "check its path");
  }

  /** Throws, naming every one of the programs that is missing. */
  public static void require(Program... programs) {
    List<String> missing =
        Arrays.stream(programs)
            .filter(program -> program.find().isEmpty())
            .map(program -> program.name + " is missing: " + program.remedy)
            .toList();
    if (!missing.isEmpty()) {
      throw new IllegalStateException(String.join("\n", missing));
    }
  }

  /** Runs the program to its end, and throws if it fails. */
  void run(List<String> arguments) {
    ProcessBuilder builder = new ProcessBuilder(path()).redirectErrorStream(true);
    builder.command().addAll(arguments);
    try {
      Process process = builder.start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.onExit().join().exitValue() != 0) {
        throw new IllegalStateException(name + " failed: " + output);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String path() {
    require(this);
    return find().orElseThrow().toString();
  }

  /** Debian puts twemproxy in /usr/sbin, which is not on an ordinary user's PATH. */
  private Optional<Path> find() {
    String directories = System.getenv("PATH") + File.pathSeparator + "/usr/sbin";
    return Arrays.stream(directories.split(File.pathSeparator))
        .map(directory -> Path.of(directory).resolve(name))
        .filter(Files::isExecutable)
        .findFirst();
  }
}
