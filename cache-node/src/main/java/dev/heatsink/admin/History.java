package dev.heatsink.admin;

import io.vertx.core.json.JsonArray;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.LongStream;

/** A rate in each of the latest seconds. As JSON it is an array, oldest first. */
final class History {
  private final int seconds;
  private final Deque<Long> rates = new ArrayDeque<>();

  History(int seconds) {
    this.seconds = seconds;
  }

  void add(double rate) {
    if (rates.size() == seconds) {
      rates.removeFirst();
    }
    rates.addLast(Math.round(rate));
  }

  long latest() {
    return rates.isEmpty() ? 0 : rates.getLast();
  }

  long total() {
    return rates.stream().mapToLong(Long::longValue).sum();
  }

  JsonArray toJson() {
    return new JsonArray(List.copyOf(rates));
  }

  /** Adds up several nodes' histories, which meet at their newest ends. */
  static List<Long> sum(List<JsonArray> histories) {
    long[] sum = new long[histories.stream().mapToInt(JsonArray::size).max().orElse(0)];
    for (JsonArray history : histories) {
      for (int i = 0; i < history.size(); i++) {
        sum[sum.length - history.size() + i] += Math.round(JsonRows.number(history.getValue(i)));
      }
    }
    return LongStream.of(sum).boxed().toList();
  }
}
