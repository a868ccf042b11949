package dev.heatsink.bench;

import java.math.BigDecimal;

/** A bound that a figure should keep. */
record Target(double bound, boolean isFloor) {
  static final Target NONE = new Target(Double.NEGATIVE_INFINITY, true);

  static Target atLeast(double bound) {
    return new Target(bound, true);
  }

  static Target atMost(double bound) {
    return new Target(bound, false);
  }

  String text() {
    return (isFloor ? "at least " : "at most ")
        + BigDecimal.valueOf(bound).stripTrailingZeros().toPlainString();
  }

  boolean isMetBy(double figure) {
    return isFloor ? figure >= bound : figure <= bound;
  }

  /** Judges by the median, and says so if a single round would have been judged otherwise. */
  String verdict(Samples samples) {
    if (!isMetBy(samples.median())) {
      return "**missed**";
    }
    return samples.sorted().stream().allMatch(this::isMetBy) ? "met" : "met, not in every round";
  }
}
