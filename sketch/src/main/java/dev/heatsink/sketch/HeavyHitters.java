package dev.heatsink.sketch;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The busiest keys of the last window by reads, writes and bytes, in fixed memory.
 *
 * <p><b>Error bound.</b> Counts come from count-min sketches (Cormode and Muthukrishnan, 2005).
 * Collisions never lower a count, and with probability at least 1 - 2^-depth they raise it by no
 * more than 2/width of that measure's traffic in the window.
 *
 * <p><b>Ageing.</b> The window slides in four slices, and the slice that is leaving fades out
 * evenly. A key that goes quiet is gone after at most 1.25 windows.
 *
 * <p><b>Hot.</b> A key is hot by a measure when its count, less the expected noise, reaches a
 * floor; it has 5% of the traffic, or 0.1% and ten times the mean per key; and the count rests on
 * 16 records, so that a few heavy samples are not mistaken for heat.
 *
 * <p>Not thread-safe.
 */
public final class HeavyHitters {
  private static final Comparator<HeavyHitter> HOTTEST_FIRST =
      Comparator.<HeavyHitter, Boolean>comparing(HeavyHitter::isHot)
          .thenComparingDouble(h -> h.perSecond(Measure.READS) + h.perSecond(Measure.WRITES))
          .thenComparingDouble(h -> h.perSecond(Measure.BYTES))
          .reversed();

  private final Hasher64 hasher;
  private final double windowSeconds;
  private final Period slice;
  private final Ranking byReads;
  private final Ranking byWrites;
  private final Ranking byBytes;
  private final Map<Measure, Ranking> rankings;

  private HeavyHitters(Builder options) {
    long windowNanos = Arguments.windowNanos(options.window);
    Arguments.positive("minHotRate", options.minHotRate);
    Arguments.positive("minHotByteRate", options.minHotByteRate);
    hasher = Hashing.komihash5_0(options.seed);
    windowSeconds = windowNanos / 1e9;
    slice = new Period(windowNanos / SlidingCounts.SLICES_PER_WINDOW);

    double requestFloor = options.minHotRate * windowSeconds;
    double sightings = Math.min(HotRule.SIGHTINGS, requestFloor);
    byReads = options.ranking(new HotRule(requestFloor, sightings));
    byWrites = options.ranking(new HotRule(requestFloor, sightings));
    byBytes = options.ranking(new HotRule(options.minHotByteRate * windowSeconds, sightings));
    rankings =
        new EnumMap<>(
            Map.of(Measure.READS, byReads, Measure.WRITES, byWrites, Measure.BYTES, byBytes));
  }

  /** Starts from defaults that take about 1 MB. */
  public static Builder builder() {
    return new Builder();
  }

  /** Hashes the key and records traffic on it. Keep to one of the two forms for an instance. */
  public void record(byte[] key, long reads, long writes, long bytes, long nowNanos) {
    record(hasher.hashBytesToLong(key), key, reads, writes, bytes, nowNanos);
  }

  /**
   * Records traffic on a key. A caller that samples one request in n, up to 256, multiplies the
   * three amounts by n.
   *
   * @param hash a well-mixed 64-bit hash of the key; keys with equal hashes count as one
   * @param key may be kept without copying, so it must not change afterwards
   * @param nowNanos the time, as from {@link System#nanoTime}
   */
  public void record(long hash, byte[] key, long reads, long writes, long bytes, long nowNanos) {
    Arguments.notNegative("reads", reads);
    Arguments.notNegative("writes", writes);
    Arguments.notNegative("bytes", bytes);
    age(nowNanos);
    double fade = slice.remaining();
    byReads.add(hash, key, reads, reads, fade);
    byWrites.add(hash, key, writes, writes, fade);
    byBytes.add(hash, key, bytes, reads + writes, fade);
  }

  /**
   * The union of the top keys by each measure: hot keys first, then by requests, then by bytes.
   * Meant to be called a few times a second, not for each request.
   */
  public List<HeavyHitter> top(long nowNanos) {
    return list(nowNanos, false);
  }

  /** The hot keys of {@link #top}, in its order. It costs far less while few keys are hot. */
  public List<HeavyHitter> hot(long nowNanos) {
    return list(nowNanos, true);
  }

  private List<HeavyHitter> list(long nowNanos, boolean onlyHot) {
    age(nowNanos);
    double fade = slice.remaining();
    Map<Long, byte[]> keys = new HashMap<>();
    Map<Measure, Set<Long>> hot = new EnumMap<>(Measure.class);
    rankings.forEach((measure, ranking) -> {
      Set<Long> hashes = ranking.hotHashes(fade);
      hot.put(measure, hashes);
      for (TopKeys.Member member : ranking.members()) {
        if (!onlyHot || hashes.contains(member.hash)) {
          keys.put(member.hash, member.key);
        }
      }
    });

    List<HeavyHitter> top = new ArrayList<>(keys.size());
    keys.forEach((hash, key) -> top.add(new HeavyHitter(key, rates(hash, fade), hotBy(hash, hot))));
    top.sort(HOTTEST_FIRST);
    return top;
  }

  /**
   * The fewest reads that make a key hot, for a caller that has counted them exactly, out of {@code
   * total} in the latest part of the window. That can tell long before a sample does.
   */
  public double leastHotReads(long total, long nowNanos) {
    Arguments.notNegative("total", total);
    age(nowNanos);
    return byReads.leastExactCount((double) total, slice.remaining());
  }

  private Map<Measure, Double> rates(long hash, double fade) {
    Map<Measure, Double> rates = new EnumMap<>(Measure.class);
    rankings.forEach(
        (measure, ranking) -> rates.put(measure, ranking.count(hash, fade) / windowSeconds));
    return rates;
  }

  private static Set<Measure> hotBy(Long hash, Map<Measure, Set<Long>> hot) {
    Set<Measure> measures = EnumSet.noneOf(Measure.class);
    hot.forEach((measure, hashes) -> {
      if (hashes.contains(hash)) {
        measures.add(measure);
      }
    });
    return measures;
  }

  private void age(long nowNanos) {
    for (long ended = Math.min(SlidingCounts.SLICES, slice.advance(nowNanos)); ended > 0; ended--) {
      rankings.values().forEach(Ranking::rotate);
    }
  }

  /** The options. The counters take 120 × width × depth bytes. */
  public static final class Builder {
    private int width = 2048;
    private int depth = 4;
    private int topK = 128;
    private Duration window = Duration.ofSeconds(1);
    private long seed = 1;
    private double minHotRate = 50;
    private double minHotByteRate = 1_000_000;

    private Builder() {}

    /** Counters in a row; 2,048 by default. Twice as many halve the error and double the memory. */
    public Builder width(int width) {
      this.width = width;
      return this;
    }

    /**
     * Rows; 4 by default. Each halves the chance that a count is outside the error bound, and costs
     * memory and time in proportion.
     */
    public Builder depth(int depth) {
      this.depth = depth;
      return this;
    }

    /**
     * Keys listed by each measure, and so the most that can be hot by it; 128 by default. Each
     * costs about 250 bytes and its key, for each measure.
     */
    public Builder topK(int topK) {
      this.topK = topK;
      return this;
    }

    /**
     * The whole history, which rotates in quarters; one second by default. A longer one takes no
     * more memory and gives steadier rates, but notices and forgets a key later.
     */
    public Builder window(Duration window) {
      this.window = window;
      return this;
    }

    /** Decides which keys collide. Fixed by default, so equal input gives equal results. */
    public Builder seed(long seed) {
      this.seed = seed;
      return this;
    }

    /**
     * The fewest reads, or writes, a second that can be hot; 50 by default. Below 16 a window,
     * chance alone starts to make keys hot.
     */
    public Builder minHotRate(double eventsPerSecond) {
      this.minHotRate = eventsPerSecond;
      return this;
    }

    /** The fewest bytes a second that can be hot; 1,000,000 by default. */
    public Builder minHotByteRate(double bytesPerSecond) {
      this.minHotByteRate = bytesPerSecond;
      return this;
    }

    /**
     * Allocates the counters.
     *
     * @throws IllegalArgumentException if an option is out of range
     */
    public HeavyHitters build() {
      return new HeavyHitters(this);
    }

    private Ranking ranking(HotRule rule) {
      return new Ranking(
          new SlidingCounts(width, depth, Long.hashCode(seed)), new TopKeys(topK), rule);
    }
  }
}
