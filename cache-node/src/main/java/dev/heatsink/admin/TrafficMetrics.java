package dev.heatsink.admin;

import dev.heatsink.heat.HotKey;
import dev.heatsink.heat.Latencies;
import dev.heatsink.heat.Rates;
import io.prometheus.metrics.core.metrics.CounterWithCallback;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;

/**
 * The meters that come from samples, or whose labels come and go. They go straight to Prometheus's
 * registry, since Micrometer's histograms take no weighted samples.
 */
final class TrafficMetrics {
  private static final int MOST_KEYS = 10;

  private final PrometheusRegistry registry;
  private final NodeStatus node;
  private final Recorder recorder;

  TrafficMetrics(PrometheusRegistry registry, NodeStatus node, Recorder recorder) {
    this.registry = registry;
    this.node = node;
    this.recorder = recorder;
  }

  void register() {
    registry.register(this::latencies);
    CounterWithCallback.builder()
        .name("heatsink_primary_commands_total")
        .help("Commands sent to each primary of the origin")
        .labelNames("primary")
        .callback(this::primaries)
        .register(registry);
    gauge("hot_keys", "Keys that are hot", this::treatments, "treatment");
    gauge(
        "tenant_requests_per_second",
        "Requests for the keys of the busiest prefixes",
        out -> tenants().forEach((name, rates) -> byKind(out, name, rates.reads(), rates.writes())),
        "tenant",
        "kind");
    tenantGauge(
        "tenant_bytes_per_second",
        "Bytes of their requests and replies",
        r -> Math.rint(r.bytes()));
    tenantGauge("tenant_latency_seconds", "Their mean latency", Rates::meanLatencySeconds);
    if (node.metricsKeyLabels()) {
      gauge(
          "hot_key_requests_per_second",
          "Requests for the hottest keys",
          this::keys,
          "key",
          "kind");
    }
  }

  private HistogramSnapshot latencies() {
    return HistogramSnapshot.builder()
        .name("heatsink_request_duration_seconds")
        .help("From a request's arrival to its reply, estimated from samples")
        .dataPoint(point("read", recorder.survey().readLatencies()))
        .dataPoint(point("write", recorder.survey().writeLatencies()))
        .build();
  }

  private static HistogramDataPointSnapshot point(String kind, Latencies latencies) {
    return HistogramDataPointSnapshot.builder()
        .labels(Labels.of("kind", kind))
        .classicHistogramBuckets(ClassicHistogramBuckets.of(Latencies.bounds(), latencies.counts()))
        .sum(latencies.seconds())
        .build();
  }

  private void primaries(CounterWithCallback.Callback out) {
    node.primaries().stream()
        .distinct()
        .forEach(
            primary -> out.call((double) recorder.commandsSentTo(primary), primary.toString()));
  }

  private void treatments(GaugeWithCallback.Callback out) {
    Map<String, Integer> counts = new TreeMap<>(Map.of(Explanation.SALTED, 0));
    for (HotKey.Treatment treatment : HotKey.Treatment.values()) {
      counts.put(Explanation.nameOf(treatment), 0);
    }
    recorder
        .hotKeys()
        .forEach(key -> counts.merge(Explanation.of(key, node).treatment(), 1, Integer::sum));
    counts.forEach((treatment, count) -> out.call(count, treatment));
  }

  private void keys(GaugeWithCallback.Callback out) {
    for (HotKey key : recorder.hotKeys().stream().limit(MOST_KEYS).toList()) {
      byKind(out, KeyText.of(key.key().bytes()), key.readsPerSecond(), key.writesPerSecond());
    }
  }

  private static void byKind(
      GaugeWithCallback.Callback out, String name, double reads, double writes) {
    out.call(Math.rint(reads), name, "read");
    out.call(Math.rint(writes), name, "write");
  }

  private Map<String, Rates> tenants() {
    return Tenants.of(recorder.survey(), node.metricsKeyLabels());
  }

  private void tenantGauge(String name, String help, ToDoubleFunction<Rates> value) {
    gauge(
        name,
        help,
        out -> tenants().forEach((tenant, rates) -> out.call(value.applyAsDouble(rates), tenant)),
        "tenant");
  }

  private void gauge(
      String name, String help, Consumer<GaugeWithCallback.Callback> values, String... labels) {
    GaugeWithCallback.builder()
        .name("heatsink_" + name)
        .help(help)
        .labelNames(labels)
        .callback(values)
        .register(registry);
  }
}
