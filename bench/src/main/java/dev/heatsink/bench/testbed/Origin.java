package dev.heatsink.bench.testbed;

import dev.heatsink.bench.load.Exchange;
import dev.heatsink.bench.load.LoadGenerator;
import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisServer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A real Redis, and its own account of what it was asked to do. */
public final class Origin implements AutoCloseable {
  private static final int FILL_DEPTH = 1024;
  private static final Pattern COMMANDS = Pattern.compile("total_commands_processed:(\\d+)");
  private static final String ECHO = "] \"ECHO\" ";
  private static final String GET = "] \"GET\" ";

  private final RedisServer redis = RedisServer.start();
  private final RawClient client = redis.connect();

  public int port() {
    return redis.port();
  }

  long pid() {
    return redis.pid();
  }

  public void fill(List<Exchange> commands) {
    LoadGenerator.sendOnce(port(), FILL_DEPTH, commands);
  }

  /** Returns a counter, to be read once, of the commands that others send from now on. */
  public LongSupplier countCommands() {
    long before = commandsProcessed() + 1; // That INFO is counted once it has been answered.
    return () -> commandsProcessed() - before;
  }

  /**
   * Runs {@code traffic} and returns how many GETs of the key arrived meanwhile. MONITOR's feed
   * waits in Redis until the end, so that reading it does not slow the traffic down.
   */
  public long countReads(String key, Runnable traffic) {
    try (RawClient monitor = redis.connect()) {
      monitor.call("MONITOR");
      traffic.run();
      client.call("ECHO", key);
      // The ECHO ends the feed, and shows how MONITOR quotes this key.
      Map<String, Long> readsByKey = new HashMap<>();
      for (String line = monitor.read(); ; line = monitor.read()) {
        String command = line.substring(line.indexOf(']'));
        if (command.startsWith(ECHO)) {
          return readsByKey.getOrDefault(command.substring(ECHO.length()), 0L);
        }
        if (command.regionMatches(true, 0, GET, 0, GET.length())) {
          readsByKey.merge(command.substring(GET.length()), 1L, Long::sum);
        }
      }
    }
  }

  /** Returns the number that a key holds. */
  long counter(String key) {
    return Long.parseLong(client.call("GET", key).lines().toList().get(1));
  }

  private long commandsProcessed() {
    String stats = client.call("INFO", "stats");
    Matcher commands = COMMANDS.matcher(stats);
    if (!commands.find()) {
      throw new IllegalStateException("INFO has no command count: " + stats);
    }
    return Long.parseLong(commands.group(1));
  }

  @Override
  public void close() {
    client.close();
    redis.close();
  }
}
