package dev.heatsink.cli;

import static dev.heatsink.cli.Table.cell;
import static dev.heatsink.cli.TierText.bytes;
import static dev.heatsink.cli.TierText.rate;
import static dev.heatsink.cli.TierText.rows;
import static dev.heatsink.cli.TierText.share;

import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.List;

/** Lays out {@code /api/tier} for {@code top}: what is hot, who sends it, and what is done. */
final class TopScreen {
  private static final int MOST_KEY_LETTERS = 48;
  private static final int EXPLAINED_KEYS = 3;

  private TopScreen() {}

  /** Shows up to {@code most} keys, and half as many prefixes and users. */
  static List<String> lines(JsonObject tier, int most) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "%s; skew %s across nodes, %s across primaries"
            .formatted(
                TierText.heading(tier),
                cell("%.2f", tier.getDouble("nodeSkew")),
                cell("%.2f", tier.getDouble("primarySkew"))));
    lines.add(TierText.relief(tier));
    lines.addAll(TierText.problems(tier));
    lines.add("");
    lines.addAll(keys(rows(tier, "hotKeys"), most));
    lines.addAll(named("PREFIX", rows(tier, "prefixes"), (most + 1) / 2));
    lines.addAll(named("USER", rows(tier, "users"), (most + 1) / 2));
    return lines;
  }

  private static List<String> keys(List<JsonObject> hot, int most) {
    if (hot.isEmpty()) {
      return List.of("No key is hot.");
    }
    List<String> lines =
        new ArrayList<>(
            Table.lines(
                List.of("KEY", "READS/S", "WRITES/S", "BYTES/S", "TREATMENT", "TOP CALLER"),
                hot.stream().limit(most).map(TopScreen::cells)));
    if (hot.size() > most) {
      lines.add("and " + (hot.size() - most) + " more");
    }
    // A hot key that gets no relief is what the operator has to act on, so say why it gets none.
    hot.stream()
        .limit(most)
        .filter(key -> key.getString("treatment").equals("passed"))
        .limit(EXPLAINED_KEYS)
        .forEach(key -> lines.add(shorten(key.getString("key")) + ": " + key.getString("why")));
    return List.copyOf(lines);
  }

  private static List<String> cells(JsonObject key) {
    return List.of(
        shorten(key.getString("key")),
        rate(key, "readsPerSecond"),
        rate(key, "writesPerSecond"),
        bytes(key),
        key.getString("treatment"),
        rows(key, "callers").stream().findFirst().map(TopScreen::caller).orElse("-"));
  }

  private static String caller(JsonObject caller) {
    String client = caller.getString("client");
    return "%s %s@%s%s"
        .formatted(
            share(caller),
            caller.getString("user"),
            caller.getString("host"),
            client.isEmpty() ? "" : " (" + shorten(client) + ")");
  }

  private static List<String> named(String heading, List<JsonObject> rows, int most) {
    return Table.section(
        List.of(heading, "SHARE", "READS/S", "WRITES/S", "BYTES/S"),
        rows.stream()
            .limit(most)
            .map(row ->
                List.of(
                    shorten(row.getString("name")),
                    share(row),
                    rate(row, "readsPerSecond"),
                    rate(row, "writesPerSecond"),
                    bytes(row))));
  }

  private static String shorten(String name) {
    return name.codePointCount(0, name.length()) <= MOST_KEY_LETTERS
        ? name
        : name.substring(0, name.offsetByCodePoints(0, MOST_KEY_LETTERS - 3)) + "...";
  }
}
