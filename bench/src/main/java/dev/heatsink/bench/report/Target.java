package dev.heatsink.bench.report;

import java.math.BigDecimal;

/** A bound that a figure should keep. */
public record Target(double bound, boolean isFloor) {
  public static final Target NONE = new Target(Double.NEGATIVE_INFINITY, true);

  public static Target atLeast(double bound) {
    return new Target(bound, true);
  }

  public static Target atMost(double bound) {
    return new Target(bound, false);
  }

  public String text() {
    return (isFloor ? "at least " : "at most ")
        + BigDecimal.valueOf(bound).stripTrailingZeros().toPlainString();
  }

  public boolean isMetBy(double figure) {
    return isFloor ? figure >= bound : figure <= bound;
  }

  /** Judges by the median, and says so if a single round would have been judged otherwise. */
  public String verdict(Samples samples) {
    if (!isMetBy(samples.median())) {
      return "**missed**";
    }
    return samples.sorted().stream().allMatch(this::isMetBy) ? "met" : "met, not in every round";
  }
}
