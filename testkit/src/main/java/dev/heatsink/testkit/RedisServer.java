package dev.heatsink.testkit;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A Redis process on a free loopback port. The program is {@code redis-server}, or the one that the
 * variable {@code REDIS_SERVER} names.
 */
public final class RedisServer implements AutoCloseable {
  private final int port = Ports.free();
  private final Path directory;
  private final List<String> commandLine = new ArrayList<>();
  private final Thread killAtExit = new Thread(this::kill);
  private volatile Process process;

  private RedisServer(String... options) throws IOException {
    directory = Files.createTempDirectory("heatsink-redis");
    commandLine.add(System.getenv().getOrDefault("REDIS_SERVER", "redis-server"));
    commandLine.addAll(List.of("--port", Integer.toString(port), "--bind", "127.0.0.1"));
    commandLine.addAll(List.of("--save", "", "--enable-debug-command", "local"));
    commandLine.addAll(List.of(options));
    process = launch();
    Runtime.getRuntime().addShutdownHook(killAtExit);
    awaitAnswer();
  }

  /** Starts a server with these further options and waits until it answers. */
  public static RedisServer start(String... options) {
    try {
      return new RedisServer(options);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public int port() {
    return port;
  }

  public String uri() {
    return "redis://127.0.0.1:" + port;
  }

  public long pid() {
    return process.pid();
  }

  /** Opens a connection straight to this server. */
  public RawClient connect() {
    return RawClient.connect(port);
  }

  /** Ends the process at once, as a crash would. */
  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  /** Kills the process if it is running, and starts an empty one on the same port. */
  public void restart() {
    kill();
    process = launch();
    awaitAnswer();
  }

  @Override
  public void close() {
    kill();
    Runtime.getRuntime().removeShutdownHook(killAtExit);
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
      Files.delete(directory);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Process launch() {
    try {
      return new ProcessBuilder(commandLine)
          .directory(directory.toFile())
          .redirectErrorStream(true)
          .redirectOutput(directory.resolve("log").toFile())
          .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void awaitAnswer() {
    await("an answer from Redis, whose log is in " + directory)
        .pollInterval(Duration.ofMillis(5))
        .atMost(Duration.ofSeconds(20))
        .ignoreException(UncheckedIOException.class)
        .until(
            () -> {
              try (RawClient client = connect()) {
                return !client.call("PING").startsWith("-LOADING");
              }
            });
  }
}
