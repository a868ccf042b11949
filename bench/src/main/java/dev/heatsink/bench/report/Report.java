package dev.heatsink.bench.report;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Markdown tables, filled a line at a time. */
public final class Report {
  /** A line of a table. All lines of one table name the same columns. */
  public static final class Line {
    private final Map<String, String> cells = new LinkedHashMap<>();
    private Target target = Target.NONE;
    private @Nullable Samples samples;
    private Chart.@Nullable Bar bar;

    public Line put(String column, String text) {
      cells.put(column, text.replace("|", "\\|"));
      return this;
    }

    /** Adds the columns that hold a figure against its target. */
    public Line judge(Target target, Samples samples, int decimals, String unit) {
      this.target = target;
      this.samples = samples;
      boolean targeted = !target.equals(Target.NONE);
      return put("Target", targeted ? target.text() + unit : "")
          .put("Median", number(samples.median(), decimals) + unit)
          .put("Spread", number(samples.min(), decimals) + " to " + number(samples.max(), decimals))
          .put("Result", targeted ? target.verdict(samples) : "");
    }

    /** Marks the figure as a ratio to a peer's, and as a loss unless it is {@code level}. */
    public void compare(String label, Target level) {
      Samples ratios = Objects.requireNonNull(samples);
      bar = new Chart.Bar(label, ratios, target, !level.isMetBy(ratios.median()));
    }

    private boolean isLost() {
      return bar != null && bar.lost();
    }

    private boolean isMissed() {
      return samples != null && !target.isMetBy(samples.median());
    }

    private String cell(String column) {
      return cells.getOrDefault(column, "");
    }
  }

  private final Map<String, List<Line>> tables = new LinkedHashMap<>();

  public static String number(double number, int decimals) {
    return String.format(Locale.ROOT, "%,." + decimals + "f", number);
  }

  public static String count(long count) {
    return number((double) count, 0);
  }

  /** Adds an empty line to the table with this title. */
  public Line line(String title) {
    Line line = new Line();
    tables.computeIfAbsent(title, _ -> new ArrayList<>()).add(line);
    return line;
  }

  /** Adds a table of the lines in which a peer is better or a target is missed. */
  public void listShortfalls() {
    List<Line> shortfalls =
        tables.values().stream()
            .flatMap(List::stream)
            .filter(line -> line.isLost() || line.isMissed())
            .toList();
    for (Line line : shortfalls) {
      line("Where Heatsink loses, or misses a target")
          .put("Row", line.bar == null ? line.cell("Row") : line.bar.label())
          .put("Median", line.cell("Median"))
          .put("Target", line.cell("Target"))
          .put("Result", line.isLost() ? "**the peer is better**" : "short of the target");
    }
  }

  public void print(PrintStream out) {
    out.print(markdown((_, _) -> ""));
  }

  /** Returns the tables. One with several ratios follows the text that {@code chart} gives. */
  String markdown(BiFunction<String, List<Chart.Bar>, String> chart) {
    StringBuilder text = new StringBuilder();
    tables.forEach((title, lines) -> {
      List<String> columns = List.copyOf(lines.getFirst().cells.keySet());
      List<Chart.Bar> bars = lines.stream().flatMap(line -> Stream.ofNullable(line.bar)).toList();
      text.append("\n### ").append(title).append("\n\n");
      text.append(bars.size() > 1 ? chart.apply(title, bars) : "");
      text.append(row(columns)).append(row(Collections.nCopies(columns.size(), "---")));
      lines.forEach(line -> text.append(row(line.cells.values())));
    });
    return text.toString();
  }

  private static String row(Iterable<String> cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }
}
