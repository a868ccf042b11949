package dev.heatsink.bench.sketch;

import static java.util.stream.Collectors.toMap;

import com.clearspring.analytics.stream.Counter;
import com.clearspring.analytics.stream.StreamSummary;
import dev.heatsink.sketch.HeavyHitters;
import dev.heatsink.sketch.Measure;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;

/**
 * How well one method names the top keys of a whole trace.
 *
 * @param recall the part of the true top that it names; a key tied for the last place counts
 * @param meanError the mean relative error in the counts of the keys that it names
 */
record Accuracy(String method, long bytes, double recall, double meanError, double maxError) {
  static final int TOP = 100;

  /** The sketch at this width, then Space-Saving with as many counters as fit the same memory. */
  static List<Accuracy> atEqualMemory(Requests requests, Map<String, Long> exact, int width) {
    Accuracy sketch = ofSketch(requests, exact, width);
    return List.of(sketch, ofSpaceSaving(requests, exact, sketch.bytes()));
  }

  static Accuracy of(
      String method, Object counter, Map<String, Double> named, Map<String, Long> exact) {
    List<Long> top = exact.values().stream().sorted(Comparator.reverseOrder()).limit(TOP).toList();
    long lastPlace = top.getLast();
    int found = 0;
    DoubleSummaryStatistics errors = new DoubleSummaryStatistics();
    for (Map.Entry<String, Double> entry : named.entrySet()) {
      long truth = exact.getOrDefault(entry.getKey(), 0L);
      found += truth >= lastPlace ? 1 : 0;
      errors.accept(Math.abs(entry.getValue() - truth) / truth);
    }
    double recall = (double) found / top.size();
    return new Accuracy(
        method, Footprint.bytes(counter), recall, errors.getAverage(), errors.getMax());
  }

  /** Time stands still, so the trace falls in one window of a second and a rate is a count. */
  private static Accuracy ofSketch(Requests requests, Map<String, Long> exact, int width) {
    HeavyHitters sketch = HeavyHitters.builder().width(width).build();
    requests.keys().forEach(key -> Requests.record(sketch, key, 1, 0));
    Map<String, Double> named =
        sketch.top(0).stream()
            .limit(TOP)
            .collect(toMap(Requests::keyOf, hitter -> hitter.perSecond(Measure.READS)));
    return of("HeavyHitters, width " + width, sketch, named, exact);
  }

  private static Accuracy ofSpaceSaving(Requests requests, Map<String, Long> exact, long bytes) {
    // Its size is nearly proportional to its counters, so a few corrections find the fit.
    int counters = TOP;
    StreamSummary<String> summary = requests.spaceSaving(counters);
    for (int correction = 0; correction < 4; correction++) {
      long fitting = summary.size() * bytes / Footprint.bytes(summary);
      counters = (int) Math.min(exact.size(), fitting);
      summary = requests.spaceSaving(counters);
    }
    Map<String, Double> named =
        summary.topK(TOP).stream()
            .collect(toMap(Counter::getItem, counter -> (double) counter.getCount()));
    return of("Space-Saving, " + counters + " counters", summary, named, exact);
  }
}
