package dev.heatsink.bench.testbed;

import dev.heatsink.testkit.Ports;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;

/** Starts twemproxy in front of one Redis. */
final class Twemproxy {
  /** One upstream connection keeps each client's order and gives the largest batches. */
  @SuppressWarnings("InlineFormatString")
  private static final String CONFIG =
      """
      bench:
        listen: 127.0.0.1:%s
        redis: true
        preconnect: true
        server_connections: 1
        servers:
          - 127.0.0.1:%s:1
      """;

  private Twemproxy() {}

  static Daemon start(int port, Origin origin) {
    try {
      File config = File.createTempFile("heatsink-twemproxy", ".yml");
      config.deleteOnExit();
      Files.writeString(config.toPath(), CONFIG.formatted(port, origin.port()));
      List<String> commandLine =
          List.of(
              Program.TWEMPROXY.path(),
              "--conf-file=" + config,
              "--stats-addr=127.0.0.1",
              "--stats-port=" + Ports.free());
      return new Daemon("twemproxy", commandLine, () -> Daemon.answersPing(port));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
