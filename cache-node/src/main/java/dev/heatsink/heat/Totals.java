package dev.heatsink.heat;

import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Traffic by name over the last second, in fixed memory. One loop owns it.
 *
 * <p>When it is full, the lighter half of the names is forgotten. So a rate is never too high, and
 * it is exact for a name that stays in the heavier half. The second before this one fades out
 * evenly, as this one fills.
 */
final class Totals<K> {
  private final int capacity;
  private final UnaryOperator<K> keep;
  private Map<K, Tally> current = new HashMap<>();
  private Map<K, Tally> before = new HashMap<>();

  Totals(int capacity) {
    this(capacity, name -> name);
  }

  /** {@code keep} makes a name fit to be stored. */
  Totals(int capacity, UnaryOperator<K> keep) {
    this.capacity = capacity;
    this.keep = keep;
  }

  void add(K name, Tally sample) {
    Tally tally = current.get(name);
    if (tally == null) {
      if (current.size() == capacity) {
        forgetLighterHalf();
      }
      tally = new Tally();
      current.put(keep.apply(name), tally);
    }
    tally.add(sample);
  }

  /** Begins a second. */
  void rotate() {
    Map<K, Tally> spare = before;
    spare.clear();
    before = current;
    current = spare;
  }

  /** {@code fade} is the part of this second that is still to come. */
  Map<K, Rates> rates(double fade) {
    Map<K, Rates> rates = new HashMap<>();
    current.forEach((name, tally) -> rates.put(name, tally.overOneSecond()));
    before.forEach((name, tally) ->
        rates.put(name, rates.getOrDefault(name, Rates.NONE).plus(tally.overOneSecond(), fade)));
    return rates;
  }

  private void forgetLighterHalf() {
    long median =
        current.values().stream().mapToLong(Tally::burden).sorted().toArray()[(capacity - 1) / 2];
    current.values().removeIf(tally -> tally.burden() <= median);
  }
}
