package dev.heatsink.faults;

import dev.heatsink.faults.check.Verdict;
import dev.heatsink.faults.check.Verdict.Anomaly;
import dev.heatsink.faults.check.Verdict.Excuse;
import dev.heatsink.faults.history.Call;
import dev.heatsink.faults.history.History;
import dev.heatsink.faults.history.Op;
import dev.heatsink.faults.stage.Node;
import dev.heatsink.faults.stage.Origin;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The counts of a run, by origin. Thread-safe. */
final class Report {
  static final String ANSWERED = "Operations answered";
  static final String UNKNOWN = "Operations with an unknown outcome";
  static final String REFUSED = "Operations refused, and not run";
  static final String FAULTS = "Faults";
  static final String SPLITS = "Salts opened";
  private static final String ANOMALIES = "Anomalies";

  /** What a run must have exercised, by the nodes' own counters. */
  enum Metric {
    COPY_HITS("Reads given to a copy"),
    BARRIERS("Barriers"),
    INVALIDATIONS("Invalidations"),
    COMBINED_WRITES("Writes combined"),
    SALTED_ADDS("Adds that went to a sub-key");

    final String description;

    Metric(String description) {
      this.description = description;
    }
  }

  private record Entry(Origin.Kind origin, String row) {}

  private final List<Origin.Kind> origins;
  private final Map<Entry, Long> counts = new HashMap<>();
  private final List<Anomaly> anomalies = new ArrayList<>();

  Report(List<Origin.Kind> origins) {
    this.origins = origins;
  }

  synchronized void count(Origin.Kind origin, String row, long amount) {
    counts.merge(new Entry(origin, row), amount, Long::sum);
  }

  void count(Origin.Kind origin, Fault fault) {
    count(origin, FAULTS, 1);
    count(origin, fault.description, 1);
  }

  /** Counts a round. An MGET is one operation. */
  synchronized void count(Origin.Kind origin, History history, Verdict verdict, List<Node> nodes) {
    Call last = null;
    for (Op op : history.ops()) {
      if (last == null || !op.call().isOneCommandWith(last)) {
        count(origin, rowFor(op), 1);
      }
      last = op.call();
    }
    for (Excuse excuse : Excuse.values()) {
      count(origin, excuse.description(), verdict.excused(excuse));
    }
    for (Metric metric : Metric.values()) {
      String name = metric.name().toLowerCase(Locale.ROOT);
      long sum = nodes.stream().mapToLong(node -> node.counter(name)).sum();
      counts.put(new Entry(origin, metric.description), sum);
    }
    count(origin, ANOMALIES, verdict.anomalies().size());
    anomalies.addAll(verdict.anomalies());
  }

  synchronized long get(Origin.Kind origin, String row) {
    return counts.getOrDefault(new Entry(origin, row), 0L);
  }

  synchronized List<Anomaly> anomalies() {
    return List.copyOf(anomalies);
  }

  /** Returns what the nodes have not yet been seen to do. */
  List<Metric> unexercised(Origin.Kind origin) {
    return Stream.of(Metric.values()).filter(one -> get(origin, one.description) == 0).toList();
  }

  String toMarkdown() {
    StringBuilder table = new StringBuilder("| |");
    for (Origin.Kind origin : origins) {
      String name = origin.name();
      table.append(' ').append(name.charAt(0)).append(name.substring(1).toLowerCase(Locale.ROOT));
      table.append(" |");
    }
    table.append(" All |\n|---|").append("--:|".repeat(origins.size() + 1)).append('\n');
    appendRow(table, ANOMALIES, "**");
    appendRow(table, ANSWERED, "**");
    Stream.of(UNKNOWN, REFUSED).forEach(row -> appendRow(table, row, ""));
    Stream.of(Excuse.values()).forEach(excuse -> appendRow(table, excuse.description(), ""));
    Stream.of(Metric.values()).forEach(metric -> appendRow(table, metric.description, ""));
    appendRow(table, SPLITS, "");
    appendRow(table, FAULTS, "**");
    Stream.of(Fault.values()).forEach(fault -> appendRow(table, fault.description, ""));
    return table.toString();
  }

  private void appendRow(StringBuilder table, String row, String emphasis) {
    table.append("| ").append(emphasis).append(row).append(emphasis).append(" |");
    origins.forEach(origin -> table.append(cell(get(origin, row))));
    table.append(cell(origins.stream().mapToLong(origin -> get(origin, row)).sum())).append('\n');
  }

  private static String cell(long count) {
    return String.format(Locale.ROOT, " %,d |", count);
  }

  private static String rowFor(Op op) {
    return switch (op.result().outcome()) {
      case DONE -> ANSWERED;
      case REFUSED -> REFUSED;
      case UNKNOWN, GARBLED -> UNKNOWN;
    };
  }
}
