package dev.heatsink.shop;

import static org.awaitility.Awaitility.await;

import dev.heatsink.testkit.Jvm;
import dev.heatsink.testkit.Ports;
import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** A Redis and a node, each in its own process, which all tests share until this JVM ends. */
final class Tier {
  private static final RedisServer ORIGIN = RedisServer.start();
  static final int NODE_PORT = Ports.free();
  static final String URI = "heatsink.uri=heatsink://127.0.0.1:" + NODE_PORT;

  static {
    try {
      startNode();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Tier() {}

  /** Sends a command straight to Redis. */
  static String redis(String... command) {
    try (RawClient client = ORIGIN.connect()) {
      return client.call(command);
    }
  }

  static long ttl(String key) {
    return Long.parseLong(redis("TTL", key).substring(1).strip());
  }

  /** Starts the shop, with no web server unless a property asks for one. */
  static ConfigurableApplicationContext shop(List<Class<?>> configurations, String... properties) {
    return new SpringApplicationBuilder(Shop.class)
        .sources(configurations.toArray(Class<?>[]::new))
        .properties(
            "spring.main.web-application-type=none",
            "spring.main.banner-mode=off",
            "spring.data.redis.url=" + ORIGIN.uri(),
            "spring.data.redis.repositories.enabled=false",
            "server.address=127.0.0.1",
            "server.port=0",
            "logging.level.root=warn")
        .run(Stream.of(properties).map(property -> "--" + property).toArray(String[]::new));
  }

  static Process java(Path log, String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Jvm.JAVA);
    command.addAll(List.of("-Xmx128m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(List.of(arguments));
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    return process;
  }

  private static void startNode() throws IOException {
    Path log = Path.of("target", "node.log");
    java(
        log,
        "-jar",
        System.getProperty("node.jar"),
        "node",
        "--origin=" + ORIGIN.uri(),
        "--threads=1",
        "--port=" + NODE_PORT,
        "--admin-port=" + Ports.free());
    await("the node whose log is " + log.toAbsolutePath())
        .pollInSameThread() // Another thread would wait for this class to be initialised.
        .atMost(Duration.ofSeconds(30))
        .until(() -> Files.readString(log).contains("Heatsink is listening"));
  }
}
