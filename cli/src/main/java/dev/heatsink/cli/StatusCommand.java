package dev.heatsink.cli;

import static dev.heatsink.cli.Table.cell;
import static java.util.stream.Collectors.joining;

import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Prints {@code /api/ring} as a table. */
@Command(name = "status", description = "Show the nodes of a tier, with their slots and load.")
final class StatusCommand implements Callable<Integer> {
  private static final int SHORT_ID = 8;
  private static final List<String> HEADINGS =
      List.of("ID", "ADDRESS", "CLUSTER", "ZONE", "WEIGHT", "SLOTS", "LOAD", "REQUESTS/S", "NOTES");

  @Mixin Output output = new Output();
  @Mixin AdminClient admin = new AdminClient();

  @Override
  public Integer call() {
    JsonObject ring = admin.ring();
    List<JsonObject> nodes = AdminClient.nodesOf(ring);
    List<String> lines = new ArrayList<>();
    lines.add(
        "Tier %s, version %s, %s"
            .formatted(
                ring.getString("tier"),
                ring.getLong("version"),
                nodes.size() == 1 ? "1 node" : nodes.size() + " nodes"));
    if (ring.getString("problem") != null) {
      lines.add("This node is serving without the directory: " + ring.getString("problem"));
    }
    lines.add("");
    lines.addAll(
        Table.lines(
            HEADINGS,
            nodes.stream()
                .sorted(Comparator.comparing(node -> node.getString("address")))
                .map(StatusCommand::cells)));
    ring.getJsonArray("spread").forEach(slot -> lines.add(describeSpread((JsonObject) slot)));
    output.print(ring, lines);
    return 0;
  }

  private static List<String> cells(JsonObject node) {
    Double load = node.getDouble("load");
    return List.of(
        shortId(node.getString("id")),
        node.getString("address"),
        cell("%s", node.getString("clusterAddress")),
        cell("%s", node.getString("zone")),
        cell("%d", node.getInteger("weight")),
        cell("%d", node.getInteger("slots")),
        cell("%.0f%%", load == null ? null : 100 * load),
        cell("%,d", node.getLong("requestsPerSecond")),
        Stream.of("self", "leader", "draining").filter(node::getBoolean).collect(joining(", ")));
  }

  private static String describeSpread(JsonObject slot) {
    return "Slot %s is spread over %s"
        .formatted(
            slot.getInteger("slot"),
            slot.getJsonArray("nodes").stream()
                .map(id -> shortId(id.toString()))
                .collect(joining(", ")));
  }

  private static String shortId(String id) {
    return id.substring(0, Math.min(id.length(), SHORT_ID));
  }
}
