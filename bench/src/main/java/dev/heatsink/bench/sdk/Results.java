package dev.heatsink.bench.sdk;

import java.util.ArrayList;
import java.util.List;
import java.util.function.DoublePredicate;

/** Two Markdown tables: what each client did, and the figures that have targets. */
final class Results {
  private final List<String> measured = new ArrayList<>();
  private final List<String> judged = new ArrayList<>();

  void add(String figure, String client, Rounds rounds, String remark) {
    measured.add(row(figure, client, rounds.medianText(), rounds.spreadText(), remark));
  }

  void judge(String figure, Rounds rounds, String target, DoublePredicate isMetBy) {
    judged.add(
        row(figure, target, rounds.medianText(), rounds.spreadText(), rounds.verdict(isMetBy)));
  }

  void notMeasured(String figure, String target, String reason) {
    judged.add(row(figure, target, "", "", "**not measured**: " + reason));
  }

  String markdown() {
    return table("The SDK's targets", row("Figure", "Target", "Median", "Spread", "Result"), judged)
        + table(
            "The SDK beside other clients",
            row("Figure", "Client", "Median", "Spread", "Also"),
            measured);
  }

  private static String table(String title, String header, List<String> rows) {
    return rows.isEmpty()
        ? ""
        : "\n### %s\n\n%s\n|---|---|--:|--:|---|\n%s\n"
            .formatted(title, header, String.join("\n", rows));
  }

  private static String row(String... cells) {
    return "| " + String.join(" | ", cells) + " |";
  }
}
