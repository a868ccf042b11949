package dev.heatsink.bench;

import java.util.function.DoublePredicate;

/** A bound that a figure should keep. */
record Target(String text, DoublePredicate isMetBy) {
  static final Target NONE = new Target("", figure -> true);

  static Target atLeast(int bound) {
    return new Target("at least " + bound, figure -> figure >= bound);
  }

  static Target atMost(int bound) {
    return new Target("at most " + bound, figure -> figure <= bound);
  }

  /** Judges by the median, and says so if a single round would have been judged otherwise. */
  String verdict(Samples samples) {
    if (!isMetBy.test(samples.median())) {
      return "**missed**";
    }
    return samples.sorted().stream().allMatch(isMetBy::test) ? "met" : "met, not in every round";
  }
}
