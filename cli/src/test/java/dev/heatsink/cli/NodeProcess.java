package dev.heatsink.cli;

import static org.awaitility.Awaitility.await;

import dev.heatsink.testkit.Jvm;
import dev.heatsink.testkit.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** {@code heatsink node} in a process of its own. */
final class NodeProcess implements AutoCloseable {
  final int port = Ports.free();
  final int adminPort = Ports.free();
  final Process process;
  private final Path log;

  NodeProcess(Path directory, String origin, String... options) throws IOException {
    log = directory.resolve(port + ".log");
    List<String> command = java(Main.class);
    command.addAll(List.of("node", "--origin", origin, "--threads", "1"));
    command.addAll(List.of("--port", "" + port, "--admin-port", "" + adminPort));
    command.addAll(List.of(options));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().keySet().removeIf(name -> name.startsWith(Setting.VARIABLE_PREFIX));
    process = builder.redirectOutput(log.toFile()).start();
  }

  /** Returns the start of a command that runs a class in a small JVM. */
  static List<String> java(Class<?> main) {
    List<String> command = new ArrayList<>();
    command.add(Jvm.JAVA);
    command.addAll(List.of("-Xmx128m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    return command;
  }

  NodeProcess awaitListening() {
    await("the node whose log is " + log)
        .atMost(Duration.ofSeconds(30))
        .until(() -> log().contains("Heatsink is listening"));
    return this;
  }

  String address() {
    return "127.0.0.1:" + port;
  }

  String admin() {
    return "http://127.0.0.1:" + adminPort;
  }

  String log() throws IOException {
    return Files.readString(log);
  }

  /** Ends the process at once, as {@code kill -9} does. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
