package dev.heatsink.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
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

  /** Runs one command on a new connection, and fails if the server refuses it. */
  public String run(Object... command) {
    try (RawClient client = connect()) {
      return Setup.run(client, command);
    }
  }

  /** Waits until this replica has all that its primary has written so far. */
  public void awaitReplicationFrom(RedisServer primary) {
    Setup.awaitReplication(
        () -> primary.run("INFO", "replication"), () -> run("INFO", "replication"));
  }

  /** Ends the process at once, as a crash would. */
  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  /** Stops the process where it is. Its sockets stay open, and new ones are still accepted. */
  public void freeze() {
    frozen = true;
    Signals.freeze(process);
  }

  /** Lets a frozen process go on. */
  public void thaw() {
    Signals.thaw(process);
    frozen = false;
  }

  /** Returns whether the process is neither dead nor frozen. */
  public boolean isRunning() {
    return process.isAlive() && !frozen;
  }

  /** Kills the process if it is running, and starts it on the same port, with further options. */
  public void restart(String... options) {
    kill();
    process = launch(options);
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

  private Process launch(String... options) {
    try {
      return new ProcessBuilder(Stream.concat(commandLine.stream(), Stream.of(options)).toList())
          .directory(directory.toFile())
          .redirectErrorStream(true)
          .redirectOutput(directory.resolve("log").toFile())
          .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void awaitAnswer() {
    Waits.eventually()
        .alias("an answer from Redis, whose log is in " + directory)
        .ignoreException(UncheckedIOException.class)
        .until(() -> {
          try (RawClient client = connect()) {
            return !client.call("PING").startsWith("-LOADING");
          }
        });
  }
}
