package dev.heatsink.bench;

import java.util.List;
import java.util.function.Function;

/** One figure from each round, lowest first. */
record Samples(List<Double> sorted) {
  static <T> Samples of(List<T> rounds, Function<T, Double> figure) {
    return new Samples(rounds.stream().map(figure).sorted().toList());
  }

  double median() {
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }

  double min() {
    return sorted.get(0);
  }

  double max() {
    return sorted.get(sorted.size() - 1);
  }
}
