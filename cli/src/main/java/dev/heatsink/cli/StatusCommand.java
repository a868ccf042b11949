package dev.heatsink.cli;

import static dev.heatsink.cli.Table.cell;
import static dev.heatsink.cli.TierText.count;
import static dev.heatsink.cli.TierText.rate;
import static dev.heatsink.cli.TierText.rows;
import static java.util.stream.Collectors.joining;

import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Prints the ring as a table, with what else the node will tell of its tier. */
@Command(
    name = "status",
    description = "Show the nodes of a tier, with their slots and load, and what is wrong.",
    exitCodeListHeading = "Exit codes:%n",
    exitCodeList = {
      "0:Done.",
      "1:The node did not answer.",
      "2:A wrong option.",
      "3:With --check, something is wrong."
    })
final class StatusCommand implements Callable<Integer> {
  /** The node cuts its list off here. */
  private static final int MOST_LISTED_KEYS = 50;

  private static final int UNWELL = 3;
  private static final int SHORT_ID = 8;
  private static final List<String> HEADINGS =
      List.of(
          "ID",
          "ADDRESS",
          "CLUSTER",
          "ZONE",
          "WEIGHT",
          "SLOTS",
          "LOAD",
          "REQUESTS/S",
          "VERSION",
          "NOTES");

  @Option(
      names = "--check",
      description =
          "Exit with 3 if the directory is out of use, or a node is not ready, silent or warns.")
  boolean check;

  @Mixin Output output = new Output();
  @Mixin AdminClient admin = new AdminClient();

  @Override
  public Integer call() {
    List<String> problems = new ArrayList<>();
    JsonObject tier = tierOrRing(problems);
    problems.addAll(TierText.problems(tier));
    List<String> lines = new ArrayList<>(List.of(TierText.heading(tier)));
    boolean detailed = tier.containsKey("primaries");
    if (detailed) {
      lines.add(TierText.relief(tier));
    }
    lines.addAll(problems);
    lines.add("");
    lines.addAll(
        Table.lines(
            HEADINGS,
            rows(tier, "nodes").stream()
                .sorted(Comparator.comparing(node -> node.getString("address")))
                .map(StatusCommand::cells)));
    rows(tier, "spread").forEach(slot -> lines.add(describeSpread(slot)));
    if (detailed) {
      lines.addAll(details(tier));
    }
    output.print(tier, lines);
    return check && !problems.isEmpty() ? UNWELL : 0;
  }

  // The ring names no key, so it needs no token, and nodes of every release serve it.
  private JsonObject tierOrRing(List<String> problems) {
    JsonObject ring = admin.ring();
    try {
      return admin.get("/api/tier", "primaries");
    } catch (CommandFailure failure) {
      problems.add("Only the ring can be shown: " + failure.getMessage());
      return ring.put("incomplete", failure.getMessage());
    }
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
        rate(node, "requestsPerSecond"),
        cell("%d", node.getLong("directoryVersion")),
        Stream.of("self", "leader", "draining").filter(node::getBoolean).collect(joining(", ")));
  }

  private static List<String> details(JsonObject tier) {
    List<String> lines = new ArrayList<>(List.of(""));
    lines.addAll(
        Table.lines(
            List.of("PRIMARY", "REQUESTS/S", "COMMANDS/S"),
            rows(tier, "primaries").stream()
                .map(primary ->
                    List.of(
                        primary.getString("address"),
                        rate(primary, "requestsPerSecond"),
                        rate(primary, "commandsPerSecond")))));
    List<JsonObject> sdks = rows(tier, "sdks");
    long behind =
        sdks.stream()
            .filter(sdk -> sdk.getLong("directoryVersion") < tier.getLong("version"))
            .count();
    List<JsonObject> hot = rows(tier, "hotKeys");
    lines.add("");
    lines.add(
        count(sdks, "SDK instance") + (behind == 0 ? "" : ", " + behind + " on an older version"));
    String atLeast = hot.size() < MOST_LISTED_KEYS ? "" : "At least ";
    lines.add(atLeast + count(hot, "hot key") + (hot.isEmpty() ? "" : "; see 'heatsink top'"));
    return lines;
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
