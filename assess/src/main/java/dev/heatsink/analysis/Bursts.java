package dev.heatsink.analysis;

import dev.heatsink.admin.KeyText;
import dev.heatsink.analysis.Findings.Burst;
import dev.heatsink.sketch.HeavyHitter;
import dev.heatsink.sketch.HeavyHitters;
import dev.heatsink.sketch.Measure;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The keys that the node's sketch calls hot as the trace goes by, and their highest rates. */
final class Bursts {
  private static final long LOOK_NANOS = Duration.ofMillis(100).toNanos();

  /** Looking is dear, and fewer uses than these change little. */
  private static final int USES_PER_LOOK = 16;

  private final HeavyHitters sketch = HeavyHitters.builder().build();
  private final Map<String, Burst> peaks = new HashMap<>();
  private long lookedAt;
  private long unseen;
  private long lastNanos;
  private double lastSecond;

  void add(Use use, long nowNanos, double second) {
    if (unseen >= USES_PER_LOOK && nowNanos - lookedAt >= LOOK_NANOS) {
      look();
    }
    sketch.record(use.hash(), use.name(), use.writes() ? 0 : 1, use.writes() ? 1 : 0, 0, nowNanos);
    unseen++;
    lastNanos = nowNanos;
    lastSecond = second;
  }

  List<Burst> top(int most) {
    look();
    return highest(most);
  }

  private void look() {
    lookedAt = lastNanos;
    unseen = 0;
    for (HeavyHitter hitter : sketch.top(lastNanos)) {
      if (hitter.isHot()) {
        long rate = Math.round(hitter.perSecond(Measure.READS) + hitter.perSecond(Measure.WRITES));
        Burst burst = new Burst(KeyText.of(hitter.key()), rate, lastSecond);
        peaks.merge(burst.name(), burst, (old, next) -> rate > old.perSecond() ? next : old);
      }
    }
    if (peaks.size() > 8 * Analysis.MAX_TOP) {
      List<Burst> kept = highest(Analysis.MAX_TOP);
      peaks.clear();
      kept.forEach(burst -> peaks.put(burst.name(), burst));
    }
  }

  private List<Burst> highest(int most) {
    return peaks.values().stream()
        .sorted(Comparator.comparingLong(Burst::perSecond).reversed().thenComparing(Burst::name))
        .limit(most)
        .toList();
  }
}
