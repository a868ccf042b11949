package dev.heatsink.bench.sdk;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collections;
import java.util.List;
import java.util.function.DoublePredicate;
import java.util.stream.IntStream;

/** One figure from each round, in the order of the rounds. */
record Rounds(List<Double> figures) {
  /** Divides each round by the same round of another. */
  Rounds over(Rounds other) {
    return new Rounds(
        IntStream.range(0, figures.size())
            .mapToObj(round -> figures.get(round) / other.figures.get(round))
            .toList());
  }

  double median() {
    List<Double> sorted = figures.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }

  String medianText() {
    return text(median());
  }

  String spreadText() {
    return text(Collections.min(figures)) + " to " + text(Collections.max(figures));
  }

  /** Judges by the median, and says so if a single round would have been judged otherwise. */
  String verdict(DoublePredicate isMetBy) {
    if (!isMetBy.test(median())) {
      return "**missed**";
    }
    return figures.stream().allMatch(isMetBy::test) ? "met" : "met, not in every round";
  }

  /** Returns three significant digits. */
  static String text(double figure) {
    return new BigDecimal(figure, new MathContext(3)).stripTrailingZeros().toPlainString();
  }
}
