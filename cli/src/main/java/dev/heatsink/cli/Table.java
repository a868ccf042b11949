package dev.heatsink.cli;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lines up columns of text. */
final class Table {
  private Table() {}

  static List<String> lines(List<String> headings, Stream<List<String>> body) {
    List<List<String>> rows = Stream.concat(Stream.of(headings), body).toList();
    String format =
        IntStream.range(0, headings.size())
            .map(column -> rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(1))
            .mapToObj(width -> "%-" + width + "s")
            .collect(joining("  "));
    return rows.stream().map(row -> format.formatted(row.toArray()).stripTrailing()).toList();
  }

  /** Returns a blank line and the table, or nothing if it has no rows. */
  static List<String> section(List<String> headings, Stream<List<String>> body) {
    List<String> table = lines(headings, body);
    return table.size() == 1 ? List.of() : Stream.concat(Stream.of(""), table.stream()).toList();
  }

  /** Formats a value, or gives a dash for none. */
  static String cell(String format, @Nullable Object value) {
    return value == null || value.equals("") ? "-" : String.format(Locale.ROOT, format, value);
  }
}
