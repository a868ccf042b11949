package dev.heatsink.heat;

import dev.heatsink.command.Spec;
import dev.heatsink.core.copy.CopyBudget;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Key;
import dev.heatsink.core.route.HashSlot;
import dev.heatsink.heat.HotKey.Treatment;
import dev.heatsink.sketch.HeavyHitter;
import dev.heatsink.sketch.HeavyHitters;
import dev.heatsink.sketch.Measure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * Measures the rates of the busiest keys on one loop, which owns it, and pins the read-hot ones. It
 * counts every request while the loop is quiet, and a weighted random sample under load, so its
 * cost stays flat. A sample is slow to prove a key hot, so {@link RecentHits} can do that too.
 */
public final class Heat {
  /** How often {@link #refresh} should run. */
  public static final Duration PERIOD = Duration.ofMillis(100);

  private static final int SAMPLES_PER_PERIOD = 1000;
  private static final int MAX_STRIDE = 256;

  /** A few such requests can make a key hot by bytes, so none may be missed. */
  private static final int ALWAYS_COUNTED_BYTES = 32 << 10;

  static final int MAX_LISTED_KEY_BYTES = 1024;

  private final Loop loop;
  private final Warmth warmth;
  private final CopyBudget budget;
  private final HeavyHitters hitters = HeavyHitters.builder().build();
  private final WorkMeter meter = new WorkMeter();
  private final SplittableRandom random = new SplittableRandom();
  private final RecentHits recent = new RecentHits();
  private int stride = 1;
  private int untilSample;

  public Heat(Loop loop, Warmth warmth, CopyBudget budget) {
    this.loop = loop;
    this.warmth = warmth;
    this.budget = budget;
  }

  /** Returns how many requests this one stands for: mostly 0, and then it need not be recorded. */
  public int weigh(int replyBytes) {
    if (replyBytes >= ALWAYS_COUNTED_BYTES) {
      return 1;
    }
    if (--untilSample > 0) {
      return 0;
    }
    untilSample = 1 + random.nextInt(2 * stride - 1);
    return stride;
  }

  /** Counts an answered request; its bytes are shared among its keys. */
  public void record(Command command, Spec spec, int replyBytes, int weight) {
    List<byte[]> keys = new ArrayList<>();
    spec.forEachKey(command, (same, argument) -> keys.add(listedPart(command, argument)));
    keys.removeIf(key -> warmth.isBypassed(Key.of(key)));
    long reads = spec.writes() ? 0 : weight;
    long bytes = ((long) command.size() + replyBytes) * weight / Math.max(1, keys.size());
    for (byte[] key : keys) {
      hitters.record(Key.of(key).hash(), key, reads, weight - reads, bytes, loop.now());
    }
    spec.forEachKey(
        command, (same, argument) -> meter.add(HashSlot.of(command, argument), weight, bytes));
    recent.countSampled((long) weight * keys.size());
  }

  /** Fits the sampling to the load, and the pins to the heat. */
  public void refresh() {
    long fitting = recent.sampledThisPeriod() / SAMPLES_PER_PERIOD;
    stride = (int) Math.max(1, Math.min(MAX_STRIDE, fitting));
    pin(hitters.top(loop.tick()), hotByHits().keySet());
    recent.rotate();
  }

  /** Returns the busiest keys as of now. */
  public List<HotKey> busiestKeys() {
    List<HeavyHitter> top = hitters.top(loop.tick());
    Map<Key, Long> hot = hotByHits();
    pin(top, hot.keySet());
    List<HotKey> busiest = new ArrayList<>();
    for (HeavyHitter hitter : top) {
      Key key = Key.of(hitter.key());
      busiest.add(describe(key, hitter, hot.getOrDefault(key, 0L)));
      hot.remove(key);
    }
    hot.forEach((key, hits) -> busiest.add(new HotKey(key, hits, 0, 0, treatmentOf(key), true)));
    return busiest;
  }

  /** Returns what the loop has done since the last call. */
  public Work takeWork() {
    return meter.take(
        hitters.top(loop.tick()).stream()
            .filter(hitter -> budget.isCopied(Key.of(hitter.key())))
            .map(hitter -> KeyHint.of(hitter.key()))
            .toList());
  }

  private void countHits(Key key, long hits) {
    if (key.length() <= MAX_LISTED_KEY_BYTES) {
      recent.countHits(key, hits);
    }
  }

  private Map<Key, Long> hotByHits() {
    budget.collectHits(this::countHits);
    return recent.atLeast(hitters.leastHotReads(recent.total(), loop.now()));
  }

  private void pin(List<HeavyHitter> top, Set<Key> hotByHits) {
    Set<Key> keys = new HashSet<>(hotByHits);
    for (HeavyHitter hitter : top) {
      if (hitter.isHot(Measure.READS) || hitter.isHot(Measure.BYTES)) {
        keys.add(Key.of(hitter.key()));
      }
    }
    budget.pin(keys);
  }

  // The window is one second, so hits within it are a floor for the rate.
  private HotKey describe(Key key, HeavyHitter hitter, long hotHits) {
    return new HotKey(
        key,
        Math.max(hitter.perSecond(Measure.READS), (double) hotHits),
        hitter.perSecond(Measure.WRITES),
        hitter.perSecond(Measure.BYTES),
        treatmentOf(key),
        hitter.isHot() || hotHits > 0);
  }

  private Treatment treatmentOf(Key key) {
    if (budget.isPinned(key)) {
      return Treatment.PINNED;
    }
    if (warmth.isCombined(key)) {
      return Treatment.COMBINED;
    }
    return budget.isCopied(key) ? Treatment.COPIED : Treatment.PASSED;
  }

  private static byte[] listedPart(Command command, int argument) {
    int from = command.from(argument);
    int length = Math.min(command.length(argument), MAX_LISTED_KEY_BYTES);
    return Arrays.copyOfRange(command.data(), from, from + length);
  }
}
