package dev.heatsink.bench.testbed;

import dev.heatsink.bench.load.Exchange;
import dev.heatsink.bench.load.LoadGenerator;
import dev.heatsink.testkit.Ports;
import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisServer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A real Redis, and its own account of what it was asked to do. */
public final class Origin implements AutoCloseable {
  private static final int FILL_DEPTH = 1024;
  private static final Pattern COMMANDS = Pattern.compile("total_commands_processed:(\\d+)");
  private static final Pattern VERSION = Pattern.compile("(?s).*(redis|valkey)_version:([\\d.]+)");
  private static final String ECHO = "] \"ECHO\" ";
  private static final String GET = "] \"GET\" ";

  private final int port;
  private final long pid;
  private final Runnable stop;
  private final RawClient client;

  public Origin() {
    this(Program.REDIS);
  }

  Origin(Program program, String... options) {
    port = Ports.free();
    List<String> commandLine = new ArrayList<>(List.of(program.path(), "--save", ""));
    commandLine.addAll(List.of("--bind", "127.0.0.1", "--port", Integer.toString(port)));
    commandLine.addAll(List.of(options));
    Daemon daemon = new Daemon(program.name(), commandLine, () -> Daemon.answersPing(port));
    pid = daemon.pid();
    stop = daemon::close;
    client = RawClient.connect(port);
  }

  /** Watches a server that its owner will stop. */
  Origin(RedisServer member) {
    port = member.port();
    pid = member.pid();
    stop = () -> {};
    client = member.connect();
  }

  public int port() {
    return port;
  }

  long pid() {
    return pid;
  }

  /** Returns the server's name and version. Valkey gives its own after one of Redis. */
  String version() {
    Matcher last = VERSION.matcher(client.call("INFO", "server"));
    if (!last.find()) {
      throw new IllegalStateException("INFO has no version");
    }
    return (last.group(1).equals("redis") ? "Redis " : "Valkey ") + last.group(2);
  }

  public void fill(List<Exchange> commands) {
    LoadGenerator.sendOnce(port(), FILL_DEPTH, commands);
  }

  /** Returns a counter, to be read once, of the commands that others send from now on. */
  public LongSupplier countCommands() {
    long before = commandsProcessed() + 1; // That INFO is counted once it has been answered.
    return () -> commandsProcessed() - before;
  }

  /** Runs {@code traffic} and returns how many GETs of the key arrived meanwhile. */
  public long countReads(String key, Runnable traffic) {
    return timesOfReads(key, traffic).size();
  }

  /**
   * Runs {@code traffic} and returns when each GET of the key arrived. MONITOR's feed waits in
   * Redis until the end, so that reading it does not slow the traffic down.
   */
  public List<Instant> timesOfReads(String key, Runnable traffic) {
    try (RawClient monitor = RawClient.connect(port)) {
      monitor.call("MONITOR");
      traffic.run();
      client.call("ECHO", key);
      // The ECHO ends the feed, and shows how MONITOR quotes this key.
      Map<String, List<Instant>> readsByKey = new HashMap<>();
      for (String line = monitor.read(); ; line = monitor.read()) {
        String command = line.substring(line.indexOf(']'));
        if (command.startsWith(ECHO)) {
          return readsByKey.getOrDefault(command.substring(ECHO.length()), List.of());
        }
        if (command.regionMatches(true, 0, GET, 0, GET.length())) {
          long micros = Long.parseLong(line.substring(1, line.indexOf(' ')).replace(".", ""));
          readsByKey
              .computeIfAbsent(command.substring(GET.length()), _ -> new ArrayList<>())
              .add(Instant.EPOCH.plus(micros, ChronoUnit.MICROS));
        }
      }
    }
  }

  /** Returns the sum of the numbers that these keys hold. */
  long sum(List<String> keys) {
    if (keys.isEmpty()) {
      return 0;
    }
    return client
        .call(Stream.concat(Stream.of("MGET"), keys.stream()).toArray(String[]::new))
        .lines()
        .filter(line -> Character.isDigit(line.charAt(0)))
        .mapToLong(Long::parseLong)
        .sum();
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
    stop.run();
  }
}
