package dev.heatsink.heat;

import java.util.HashMap;
import java.util.Map;

/**
 * Traffic per second. A request counts once for each key that it names.
 *
 * @param timed the requests whose latency is known
 * @param seconds their latencies, added up
 */
public record Rates(double reads, double writes, double bytes, double timed, double seconds) {
  public static final Rates NONE = new Rates(0, 0, 0, 0, 0);

  public double requests() {
    return reads + writes;
  }

  /** Returns 0 without a whole request to go by. */
  public double meanLatencySeconds() {
    return timed >= 1 ? seconds / timed : 0;
  }

  public Rates plus(Rates other) {
    return plus(other, 1);
  }

  /** Returns what is left without a part, which was summed in another order. */
  public Rates without(Rates part) {
    return plus(part, -1);
  }

  Rates plus(Rates other, double times) {
    return new Rates(
        Math.max(0, reads + times * other.reads),
        Math.max(0, writes + times * other.writes),
        Math.max(0, bytes + times * other.bytes),
        Math.max(0, timed + times * other.timed),
        Math.max(0, seconds + times * other.seconds));
  }

  static <K> Map<K, Rates> sum(Map<K, Rates> some, Map<K, Rates> others) {
    Map<K, Rates> sum = new HashMap<>(some);
    others.forEach((name, rates) -> sum.merge(name, rates, Rates::plus));
    return sum;
  }
}
