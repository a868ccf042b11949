package dev.heatsink.sketch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import java.util.Set;

/** One of the busiest keys, as it stood when {@link HeavyHitters#top} was called. Immutable. */
public final class HeavyHitter {
  private final byte[] key;
  private final Map<Measure, Double> perSecond;
  private final Set<Measure> hotBy;

  HeavyHitter(byte[] key, Map<Measure, Double> perSecond, Set<Measure> hotBy) {
    this.key = key;
    this.perSecond = perSecond;
    this.hotBy = hotBy;
  }

  /** A copy of the key. */
  public byte[] key() {
    return key.clone();
  }

  /**
   * The estimated average over the last window. It includes collision noise, so a key that is only
   * read can show a small write rate while many other keys are written.
   */
  public double perSecond(Measure measure) {
    return perSecond.getOrDefault(measure, 0.0);
  }

  /** Whether the key is hot by this measure. */
  public boolean isHot(Measure measure) {
    return hotBy.contains(measure);
  }

  /** Whether the key is hot by any measure. */
  public boolean isHot() {
    return !hotBy.isEmpty();
  }

  @Override
  public String toString() {
    return new String(key, UTF_8) + " per second " + perSecond + ", hot by " + hotBy;
  }
}
