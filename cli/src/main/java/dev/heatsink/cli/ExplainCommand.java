package dev.heatsink.cli;

import static dev.heatsink.cli.Table.cell;
import static dev.heatsink.cli.TierText.rate;
import static dev.heatsink.cli.TierText.rows;
import static dev.heatsink.cli.TierText.share;
import static java.util.stream.Collectors.joining;

import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Prints {@code /api/explain}. */
@Command(
    name = "explain",
    description = "Show a key's rates, callers and owner, what is done for it, and why.",
    exitCodeListHeading = "Exit codes:%n",
    exitCodeList = {"0:Done, hot or not.", "1:The node did not answer.", "2:A wrong option."})
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class ExplainCommand implements Runnable {
  @Spec CommandSpec spec;

  @Parameters(paramLabel = "KEY", description = "The key's name, in any database.")
  String key;

  @Mixin Output output = new Output();
  @Mixin AdminClient admin = new AdminClient.ForKeys();

  @Override
  public void run() {
    if (key.isEmpty()) {
      throw new ParameterException(spec.commandLine(), "KEY must not be empty");
    }
    JsonObject found = admin.get("/api/explain", "why", "key", key);
    List<String> lines = new ArrayList<>();
    lines.add(found.getString("key") + ": " + found.getString("treatment"));
    lines.add(found.getString("why"));
    lines.addAll(TierText.problems(found));
    lines.add("");
    addFact(
        lines,
        "Rates",
        "%s reads/s, %s writes/s, %s/s"
            .formatted(
                rate(found, "readsPerSecond"),
                rate(found, "writesPerSecond"),
                TierText.bytes(found)));
    addFact(
        lines,
        "Commands",
        list(rows(found, "commands").stream().map(c -> c.getString("name") + " " + share(c))));
    addFact(lines, "Slot", cell("%d", found.getInteger("slot")));
    addFact(lines, "Owner", cell("%s", found.getString("owner")));
    addFact(
        lines,
        "Spread to",
        list(found.getJsonArray("servers").stream().skip(1).map(String::valueOf)));
    addFact(lines, "Primary", cell("%s", found.getString("primary")));
    lines.addAll(callers(rows(found, "callers")));
    lines.addAll(nodes(rows(found, "nodes")));
    output.print(found, lines);
  }

  private static void addFact(List<String> lines, String name, String value) {
    if (!value.isEmpty()) {
      lines.add("%-11s%s".formatted(name, value));
    }
  }

  private static String list(Stream<String> items) {
    return items.collect(joining(", "));
  }

  private static List<String> callers(List<JsonObject> callers) {
    return Table.section(
        List.of("SHARE", "USER", "CLIENT", "HOST"),
        callers.stream()
            .map(caller ->
                List.of(
                    share(caller),
                    caller.getString("user"),
                    cell("%s", caller.getString("client")),
                    caller.getString("host"))));
  }

  private static List<String> nodes(List<JsonObject> nodes) {
    return Table.section(
        List.of("NODE", "REQUESTS/S", "TREATMENT"),
        nodes.stream()
            .filter(
                node -> node.getValue("requestsPerSecond") instanceof Number n && n.longValue() > 0)
            .map(node ->
                List.of(
                    node.getString("address"),
                    rate(node, "requestsPerSecond"),
                    node.getString("treatment"))));
  }
}
