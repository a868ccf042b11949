package dev.heatsink.faults.stage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heatsink.faults.client.Pace;
import dev.heatsink.testkit.Jvm;
import dev.heatsink.testkit.Signals;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A small JVM, whose output goes to a log. It does not outlive the harness. */
final class Child implements AutoCloseable {
  static final String CLASS_PATH = System.getProperty("java.class.path");

  private final Path log;
  private final Process process;
  private final Thread killAtExit = new Thread(this::kill);

  Child(Path log, String classPath, Class<?> main, List<String> arguments) {
    this.log = log;
    List<String> command = new ArrayList<>();
    command.add(Jvm.JAVA);
    command.addAll(List.of("-Xmx128m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(Jvm.NETTY_OPTIONS);
    command.addAll(List.of("-XX:-UsePerfData", "-cp", classPath, main.getName()));
    command.addAll(arguments);
    try {
      process =
          new ProcessBuilder(command)
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Runtime.getRuntime().addShutdownHook(killAtExit);
  }

  void awaitOutput(String text) {
    Patiently.until(
        "'" + text + "' in " + log,
        () -> {
          requireAlive();
          return Files.readString(log).contains(text);
        });
  }

  void tell(String line) {
    try {
      process.getOutputStream().write((line + "\n").getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException e) {
      throw new UncheckedIOException("the process is gone; see " + log, e);
    }
  }

  void pause(long millis) {
    Signals.freeze(process);
    Pace.forMillis(millis);
    Signals.thaw(process);
  }

  /** Sends SIGTERM. */
  void terminate() {
    process.destroy();
  }

  boolean isAlive() {
    return process.isAlive();
  }

  void requireAlive() {
    if (!isAlive()) {
      throw new IllegalStateException("a process has ended by itself; see " + log);
    }
  }

  /** Ends it at once, as {@code kill -9} does. */
  @Override
  public void close() {
    kill();
    Runtime.getRuntime().removeShutdownHook(killAtExit);
  }

  private void kill() {
    process.destroyForcibly().onExit().join();
  }
}
