package dev.heatsink.cli;

import static dev.heatsink.cli.Table.cell;

import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Reads the admin port's answers, and words the parts that several commands print. */
final class TierText {
  private static final List<String> UNITS = List.of("B", "KiB", "MiB", "GiB");

  private TierText() {}

  static List<JsonObject> rows(JsonObject parent, String field) {
    return parent.getJsonArray(field).stream().map(JsonObject.class::cast).toList();
  }

  static String heading(JsonObject tier) {
    return "Tier %s, version %s, %s"
        .formatted(
            tier.getString("tier"), tier.getLong("version"), count(rows(tier, "nodes"), "node"));
  }

  static String count(List<?> things, String noun) {
    return things.size() + " " + noun + (things.size() == 1 ? "" : "s");
  }

  static String relief(JsonObject tier) {
    long requests = tier.getLong("requestsPerSecond");
    long commands = tier.getLong("originCommandsPerSecond");
    // Rounded down, so that 100% means all.
    String relief =
        requests > commands ? ": " + 100 * (requests - commands) / requests + "% relief" : "";
    return "%s requests/s in, %s commands/s to the origin%s"
        .formatted(cell("%,d", requests), cell("%,d", commands), relief);
  }

  /** Returns what is wrong with the directory and the nodes, one thing on each line. */
  static List<String> problems(JsonObject answer) {
    List<String> lines = new ArrayList<>();
    if (answer.getString("problem") != null) {
      lines.add("This node is serving without the directory: " + answer.getString("problem"));
    }
    for (JsonObject node : rows(answer, "nodes")) {
      String address = node.getString("address");
      if (node.getString("notReady") != null) {
        lines.add(address + " is not ready: " + node.getString("notReady"));
      }
      node.getJsonArray("warnings", JsonArray.of())
          .forEach(warning -> lines.add(address + " " + warning));
      if (node.getString("problem") != null) {
        lines.add(address + " is not counted: " + node.getString("problem"));
      }
    }
    return lines;
  }

  static String rate(JsonObject row, String field) {
    return cell("%,d", row.getLong(field));
  }

  static String bytes(JsonObject row) {
    double amount = row.getDouble("bytesPerSecond");
    int unit = 0;
    while (amount >= 1024 && unit < UNITS.size() - 1) {
      amount /= 1024;
      unit++;
    }
    return String.format(Locale.ROOT, unit == 0 ? "%.0f %s" : "%.1f %s", amount, UNITS.get(unit));
  }

  static String share(JsonObject row) {
    return percent(row.getDouble("share"));
  }

  private static String percent(double share) {
    return cell("%.0f%%", 100 * share);
  }
}
