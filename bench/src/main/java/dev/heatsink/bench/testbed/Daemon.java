package dev.heatsink.bench.testbed;

import static org.awaitility.Awaitility.await;

import dev.heatsink.testkit.RawClient;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;

/** A server process that ends when it is closed, or else when this JVM does. */
final class Daemon implements AutoCloseable {
  /** Long enough for the launcher to build the node first. */
  private static final Duration START_TIMEOUT = Duration.ofMinutes(5);

  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(30);

  private final Process process;

  /** Starts the process and waits until {@code isReady}, which may fail to connect at first. */
  Daemon(String name, List<String> commandLine, Callable<Boolean> isReady) {
    try {
      File log = File.createTempFile("heatsink-bench", ".log");
      process =
          new ProcessBuilder(commandLine).redirectErrorStream(true).redirectOutput(log).start();
      Runtime.getRuntime().addShutdownHook(new Thread(this::close));
      await(name + " to start, with its log in " + log)
          .pollInterval(Duration.ofMillis(10))
          .atMost(START_TIMEOUT)
          .ignoreException(UncheckedIOException.class)
          .until(() -> !process.isAlive() || isReady.call());
      log.deleteOnExit();
      if (!process.isAlive()) {
        throw new IllegalStateException(
            name + " did not start:\n" + Files.readString(log.toPath()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static boolean answersPing(int port) {
    try (RawClient client = RawClient.connect(port)) {
      return client.call("PING").startsWith("+PONG");
    }
  }

  long pid() {
    return process.pid();
  }

  /** Sends SIGTERM, and waits for the process to end. */
  void terminate() {
    process.destroy();
    await("the process to end").atMost(STOP_TIMEOUT).until(() -> !process.isAlive());
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
  }
}
