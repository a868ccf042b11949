package dev.heatsink.bench.sketch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import com.clearspring.analytics.stream.StreamSummary;
import dev.heatsink.sketch.HeavyHitter;
import dev.heatsink.sketch.HeavyHitters;
import dev.heatsink.trace.Trace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The keys of a trace in order. Every request counts as one read, whatever its operation. */
record Requests(String name, List<String> keys) {

  static Requests read(Path file) {
    List<String> keys = new ArrayList<>();
    Map<String, String> shared = new HashMap<>();
    Trace.read(file, request -> keys.add(shared.computeIfAbsent(request.key(), key -> key)));
    if (keys.isEmpty()) {
      throw new IllegalArgumentException(file + ": the trace has no requests");
    }
    return new Requests(String.valueOf(file.getFileName()), keys);
  }

  static void record(HeavyHitters sketch, String key, int weight, long nowNanos) {
    sketch.record(key.getBytes(UTF_8), weight, 0, 0, nowNanos);
  }

  static String keyOf(HeavyHitter hitter) {
    return new String(hitter.key(), UTF_8);
  }

  int size() {
    return keys.size();
  }

  Requests block(int from, int length) {
    return new Requests(name, keys.subList(from, Math.min(size(), from + length)));
  }

  Map<String, Long> exactCounts() {
    return keys.stream().collect(groupingBy(key -> key, HashMap::new, counting()));
  }

  StreamSummary<String> spaceSaving(int counters) {
    StreamSummary<String> summary = new StreamSummary<>(counters);
    keys.forEach(summary::offer);
    return summary;
  }
}
