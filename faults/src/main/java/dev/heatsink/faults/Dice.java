package dev.heatsink.faults;

import java.util.List;
import java.util.Random;

/** One thread's seeded choices. */
final class Dice {
  private final Random random;

  Dice(long seed, int round, String purpose) {
    random = new Random((seed * 1_000_003 + round) * 7919 * 7919 + purpose.hashCode());
    random.nextLong(); // the first number of close seeds is much the same
  }

  <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  boolean oneIn(int times) {
    return random.nextInt(times) == 0;
  }

  int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  /** Returns how long a stall lasts: mostly briefly, and now and then past a timeout or a lease. */
  int stallMillis(int longMillis) {
    return oneIn(5) ? longMillis : between(50, 400);
  }
}
