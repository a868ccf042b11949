package dev.heatsink.bench;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Markdown tables, filled a line at a time. */
final class Report {
  /** A line of a table. All lines of one table name the same columns. */
  static final class Line {
    private final Map<String, String> cells = new LinkedHashMap<>();

    Line put(String column, String text) {
      cells.put(column, text.replace("|", "\\|"));
      return this;
    }

    /** Adds the columns that hold a figure against its target. */
    Line judge(Target target, Samples samples, int decimals, String unit) {
      boolean targeted = !target.equals(Target.NONE);
      return put("Target", targeted ? target.text() + unit : "")
          .put("Median", number(samples.median(), decimals) + unit)
          .put("Spread", number(samples.min(), decimals) + " to " + number(samples.max(), decimals))
          .put("Result", targeted ? target.verdict(samples) : "");
    }
  }

  private final Map<String, List<Line>> tables = new LinkedHashMap<>();

  static String number(double number, int decimals) {
    return String.format(Locale.ROOT, "%,." + decimals + "f", number);
  }

  static String count(long count) {
    return number((double) count, 0);
  }

  /** Adds an empty line to the table with this title. */
  Line line(String title) {
    Line line = new Line();
    tables.computeIfAbsent(title, unused -> new ArrayList<>()).add(line);
    return line;
  }

  void print(PrintStream out) {
    tables.forEach(
        (title, lines) -> {
          List<String> columns = List.copyOf(lines.get(0).cells.keySet());
          out.printf("%n### %s%n%n", title);
          out.println(markdown(columns));
          out.println(markdown(Collections.nCopies(columns.size(), "---")));
          lines.forEach(line -> out.println(markdown(line.cells.values())));
        });
  }

  private static String markdown(Iterable<String> cells) {
    return "| " + String.join(" | ", cells) + " |";
  }
}
