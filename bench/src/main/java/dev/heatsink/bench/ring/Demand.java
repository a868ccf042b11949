package dev.heatsink.bench.ring;

import dev.heatsink.core.route.HashSlot;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Zipf 1.2 over a million keys, as each slot's part of all requests. */
final class Demand {
  private static final int KEYS = 1_000_000;
  private static final double SKEW = 1.2;

  private final double[] keys = new double[KEYS];

  /** Cuts off the hottest keys at {@code cap}, a part of all requests, and scales the others up. */
  Demand(double cap) {
    Arrays.setAll(keys, rank -> Math.pow(rank + 1, -SKEW));
    double uncapped = Arrays.stream(keys).sum();
    int capped = 0;
    while (keys[capped] * (1 - capped * cap) / uncapped > cap) {
      uncapped -= keys[capped++];
    }
    double scale = (1 - capped * cap) / uncapped;
    Arrays.setAll(keys, rank -> Math.min(cap, keys[rank] * scale));
  }

  /** Puts every key in a random slot, so each call is a wholly new hot set. */
  double[] bySlot(SplittableRandom random) {
    double[] slots = new double[HashSlot.COUNT];
    for (double key : keys) {
      slots[random.nextInt(HashSlot.COUNT)] += key;
    }
    return slots;
  }
}
