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
  private volatile boolean frozen;

  private RedisServer(List<String> configuration, String... options) throws IOException {
    directory = Files.createTempDirectory("heatsink-redis");
    commandLine.add(System.getenv().getOrDefault("REDIS_SERVER", "redis-server"));
    if (!configuration.isEmpty()) {
      commandLine.add(Files.write(directory.resolve("redis.conf"), configuration).toString());
    }
    commandLine.addAll(List.of("--port", Integer.toString(port), "--bind", "127.0.0.1"));
    commandLine.addAll(List.of("--save", "", "--enable-debug-command", "local"));
    commandLine.addAll(List.of(options));
    process = launch();
    Runtime.getRuntime().addShutdownHook(killAtExit);
    awaitAnswer();
  }

  /** Starts a server with these further options and waits until it answers. */
  public static RedisServer start(String... options) {
    return start(List.of(), options);
  }

  /** Starts a server that also has a configuration file with these lines, as a sentinel must. */
  static RedisServer start(List<String> configuration, String... options) {
    try {
      return new RedisServer(configuration, options);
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

  /** Stops the process where it is. Its sockets stay open, and new ones are still accepted. */
  public void freeze() {
    frozen = true;
    signal("STOP");
  }

  /** Lets a frozen process go on. */
  public void thaw() {
    signal("CONT");
    frozen = false;
  }

  /** Returns whether the process is neither dead nor frozen. */
  public boolean isRunning() {
    return process.isAlive() && !frozen;
  }

  /** Kills the process if it is running, and starts an empty one on the same port. */
  public void restart() {
    kill();
    process = launch();
    frozen = false;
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

  @Override
  public String toString() {
    return uri();
  }

  private void signal(String name) {
    try {
      Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid()).start();
      if (kill.onExit().join().exitValue() != 0) {
        throw new IllegalStateException("cannot send SIG" + name + " to " + this);
      }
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
