package dev.heatsink.faults;

import dev.heatsink.faults.client.Commands;
import dev.heatsink.faults.history.Cell;
import dev.heatsink.faults.stage.Patiently;
import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisServer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The harness's own look at a server of the origin. */
final class Direct {
  private Direct() {}

  /** Runs commands that may be repeated, once the cluster is in a state to serve them. */
  static List<String> run(RedisServer server, List<List<String>> commands) {
    List<String> replies = new ArrayList<>();
    try (RawClient client = server.connect()) {
      client.call("READONLY"); // lets a cluster's replica answer; other servers refuse it
      Patiently.until(
          server + " to serve " + commands,
          () -> {
            replies.clear();
            replies.addAll(client.pipeline(commands));
            return replies.stream().noneMatch(reply -> reply.startsWith("-"));
          });
    }
    return replies;
  }

  static Map<Cell, Long> values(RedisServer server, List<Cell> cells) {
    List<String> replies = run(server, cells.stream().map(Commands::read).toList());
    Map<Cell, Long> values = new LinkedHashMap<>();
    cells.forEach(cell -> values.put(cell, Commands.value(cell, replies.get(values.size()))));
    return values;
  }

  static List<String> keys(RedisServer server, String pattern) {
    return names(server.run("KEYS", pattern));
  }

  /** Returns the elements of an array of lines of text. */
  static List<String> names(String reply) {
    List<String> lines = reply.lines().toList();
    return IntStream.rangeClosed(1, lines.size() / 2).mapToObj(i -> lines.get(2 * i)).toList();
  }
}
