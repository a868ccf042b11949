package dev.heatsink.admin;

import static java.util.stream.Collectors.groupingBy;

import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds up the rows in several nodes' answers. A node may be of another release, so a field that is
 * missing or of another type counts as empty.
 */
final class JsonRows {
  private static final Comparator<JsonObject> BUSIEST_FIRST =
      Comparator.comparingDouble(row -> -requests(row));

  private JsonRows() {}

  /** Returns the rows that the answers have in a field. */
  static Stream<JsonObject> in(List<JsonObject> answers, String field) {
    return arrays(answers, field).stream()
        .flatMap(JsonArray::stream)
        .filter(JsonObject.class::isInstance)
        .map(JsonObject.class::cast);
  }

  static List<JsonArray> arrays(List<JsonObject> answers, String field) {
    return answers.stream()
        .map(answer -> answer.getValue(field))
        .filter(JsonArray.class::isInstance)
        .map(JsonArray.class::cast)
        .toList();
  }

  /** Makes one row of those that agree in the {@code naming} fields, busiest first. */
  static Stream<JsonObject> merge(
      Stream<JsonObject> rows, Function<List<JsonObject>, JsonObject> sum, String... naming) {
    return rows
        .collect(groupingBy(row -> Stream.of(naming).map(name -> text(row, name)).toList()))
        .entrySet()
        .stream()
        .sorted(Comparator.comparing(group -> group.getKey().toString()))
        .map(group -> sum.apply(group.getValue()))
        .sorted(BUSIEST_FIRST);
  }

  /** Adds up the rates, and takes the other fields from the busiest row. */
  static JsonObject sum(List<JsonObject> rows) {
    JsonObject sum = rows.stream().min(BUSIEST_FIRST).orElseThrow().copy();
    for (String field : List.copyOf(sum.fieldNames())) {
      if (field.endsWith("PerSecond")) {
        sum.put(field, total(rows, field));
      }
    }
    return sum;
  }

  static long total(List<JsonObject> rows, String field) {
    return Math.round(rows.stream().mapToDouble(row -> number(row.getValue(field))).sum());
  }

  static double requests(JsonObject row) {
    return Stream.of("requestsPerSecond", "readsPerSecond", "writesPerSecond")
        .mapToDouble(field -> number(row.getValue(field)))
        .sum();
  }

  static JsonObject withShare(JsonObject row, double allRequests) {
    return row.put(
        "share", allRequests > 0 ? rounded(Math.min(1, requests(row) / allRequests)) : 0);
  }

  /** Returns the highest value of a field over its mean, or 1 if all are 0. */
  static double skew(List<JsonObject> rows, String field) {
    double most = rows.stream().mapToDouble(row -> number(row.getValue(field))).max().orElse(0);
    long total = total(rows, field);
    return total > 0 ? rounded(most * rows.size() / total) : 1;
  }

  static String text(JsonObject row, String field) {
    return row.getValue(field) instanceof String text ? text : "";
  }

  static double number(@Nullable Object value) {
    return value instanceof Number number ? number.doubleValue() : 0;
  }

  private static double rounded(double ratio) {
    return Math.round(1000 * ratio) / 1000.0;
  }
}
