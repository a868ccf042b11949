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
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/**
 * Measures the rates of the busiest keys on one loop, which owns it, and pins the read-hot ones. It
 * counts every request while the loop is quiet, and a weighted random sample under load, so its
 * cost stays flat.
 */
public final class Heat {
  /** How often {@link #refresh} should run. */
  public static final Duration PERIOD = Duration.ofMillis(100);

  private static final int SAMPLES_PER_PERIOD = 2000;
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
  private int stride = 1;
  private int untilSample;
  private long keysThisPeriod;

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
    long reads = spec.writes() ? 0 : weight;
    long bytes = ((long) command.size() + replyBytes) * weight / Math.max(1, keys.size());
    for (byte[] key : keys) {
      hitters.record(Key.of(key).hash(), key, reads, weight - reads, bytes, loop.now());
    }
    spec.forEachKey(
        command, (same, argument) -> meter.add(HashSlot.of(command, argument), weight, bytes));
    keysThisPeriod += (long) weight * keys.size();
  }

  /** Fits the sampling to the load, and the pins to the heat. */
  public void refresh() {
    stride = (int) Math.max(1, Math.min(MAX_STRIDE, keysThisPeriod / SAMPLES_PER_PERIOD));
    keysThisPeriod = 0;
    pin(hitters.top(loop.tick()));
  }

  /** Returns the busiest keys as of now. */
  public List<HotKey> busiestKeys() {
    List<HeavyHitter> top = hitters.top(loop.tick());
    pin(top);
    return top.stream().map(this::describe).toList();
  }

  /** Returns what the loop has done since the last call. */
  public Work takeWork() {
    return meter.take(
        hitters.top(loop.tick()).stream()
            .filter(hitter -> budget.isCopied(Key.of(hitter.key())))
            .map(hitter -> KeyHint.of(hitter.key()))
            .toList());
  }

  private void pin(List<HeavyHitter> top) {
    budget.pin(
        top.stream()
            .filter(hitter -> hitter.isHot(Measure.READS) || hitter.isHot(Measure.BYTES))
            .map(hitter -> Key.of(hitter.key()))
            .collect(Collectors.toSet()));
  }

  private HotKey describe(HeavyHitter hitter) {
    Key key = Key.of(hitter.key());
    return new HotKey(
        key,
        hitter.perSecond(Measure.READS),
        hitter.perSecond(Measure.WRITES),
        hitter.perSecond(Measure.BYTES),
        treatmentOf(key),
        hitter.isHot());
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
