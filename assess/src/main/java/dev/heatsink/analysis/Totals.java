package dev.heatsink.analysis;

import dev.heatsink.admin.KeyText;
import dev.heatsink.analysis.Findings.Count;
import dev.heatsink.sketch.HeavyHitter;
import dev.heatsink.sketch.HeavyHitters;
import dev.heatsink.sketch.Measure;
import java.util.Comparator;
import java.util.List;

/**
 * The busiest names of a whole trace. It is the node's sketch with its clock stopped, so that its
 * rates are totals. The sketch's third measure counts the uses that are spared.
 */
final class Totals {
  private static final int WIDTH = 1 << 15;
  private static final int CANDIDATES = 4 * Analysis.MAX_TOP;

  private final HeavyHitters sketch = HeavyHitters.builder().width(WIDTH).topK(CANDIDATES).build();

  void add(Use use, boolean spared) {
    sketch.record(
        use.hash(), use.name(), use.writes() ? 0 : 1, use.writes() ? 1 : 0, spared ? 1 : 0, 0);
  }

  List<Count> top(int most) {
    return sketch.top(0).stream()
        .map(Totals::countOf)
        .sorted(
            Comparator.<Count>comparingLong(count -> -count.reads() - count.writes())
                .thenComparing(Count::name))
        .limit(most)
        .toList();
  }

  private static Count countOf(HeavyHitter hitter) {
    long reads = Math.round(hitter.perSecond(Measure.READS));
    long writes = Math.round(hitter.perSecond(Measure.WRITES));
    long spared = Math.round(hitter.perSecond(Measure.BYTES));
    return new Count(KeyText.of(hitter.key()), reads, writes, Math.min(spared, reads + writes));
  }
}
