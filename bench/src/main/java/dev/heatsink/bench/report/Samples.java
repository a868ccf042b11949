package dev.heatsink.bench.report;

import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** One figure from each round, lowest first. */
public record Samples(List<Double> sorted) {
  public static <T> Samples of(List<T> rounds, Function<T, Double> figure) {
    return new Samples(rounds.stream().map(figure).sorted().toList());
  }

  /** Divides the figures of one server by those of another, round by round. */
  public static <T> Samples ratios(List<T> ours, List<T> theirs, Function<T, Double> figure) {
    List<Integer> rounds = IntStream.range(0, ours.size()).boxed().toList();
    return of(rounds, i -> figure.apply(ours.get(i)) / figure.apply(theirs.get(i)));
  }

  public double median() {
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }

  public double min() {
    return sorted.getFirst();
  }

  public double max() {
    return sorted.getLast();
  }
}
