package dev.heatsink.cli;

import static dev.heatsink.cli.Table.cell;
import static dev.heatsink.cli.TierText.rows;

import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Prints {@code /api/rules}. */
@Command(name = "rules", description = "Show which keys live where, and how their moves stand.")
final class RulesCommand implements Runnable {
  @Mixin AdminClient admin = new AdminClient();
  @Mixin Output output = new Output();

  @Override
  public void run() {
    JsonObject all = admin.get("/api/rules", "rules");
    List<String> lines = new ArrayList<>();
    if (all.getString("problem") != null) {
      lines.add("This node refuses some keys: " + all.getString("problem"));
    }
    if (all.getJsonArray("rules").isEmpty()) {
      lines.add("There are no rules.");
    } else {
      lines.add("Rules, version " + all.getLong("version"));
      lines.add("");
      lines.addAll(
          Table.lines(
              List.of("KEYS", "ORIGIN", "GROUP", "OWNER"),
              rows(all, "rules").stream()
                  .map(rule ->
                      Stream.of("keys", "origin", "group", "owner")
                          .map(field -> cell("%s", rule.getString(field)))
                          .toList())));
    }
    rows(all, "moves").forEach(move -> lines.addAll(describe(move)));
    output.print(all, lines);
  }

  private static List<String> describe(JsonObject move) {
    List<String> lines = new ArrayList<>();
    lines.add("");
    lines.add(
        "%s, from %s to %s: %s"
            .formatted(
                move.getString("keys"),
                move.getString("from"),
                move.getString("to"),
                move.getString("phase")));
    if (move.getString("phase").equals("moved")) {
      lines.add("  The old keys are kept until 'heatsink move' with --finish.");
    } else {
      lines.add("  " + MoveProgress.describe(move));
    }
    if (move.getString("failure") != null) {
      lines.add(
          "  Stopped: " + move.getString("failure") + ". Run the last command again to go on.");
    }
    if (move.getLong("strayWrites") > 0) {
      lines.add(
          "  Writes straight to the old origin, which no client of Heatsink sees: %d, the last to %s"
              .formatted(move.getLong("strayWrites"), cell("%s", move.getString("lastStrayKey"))));
    }
    return lines;
  }
}
