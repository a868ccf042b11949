package dev.heatsink.admin;

import dev.heatsink.core.link.Counters;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/** The node's meters. They read the loops' counters when scraped, so no request calls one. */
final class Metrics {
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final NodeStatus node;
  private final Recorder recorder;

  Metrics(NodeStatus node, Recorder recorder) {
    this.node = node;
    this.recorder = recorder;
    counter("requests", "Requests answered", c -> c.requests);
    counter("origin.commands", "Commands sent to the origin", c -> c.originCommands);
    counter("barriers", "PINGs sent to vouch for copies", c -> c.barriers);
    counter("copy.hits", "Reads given to a copy", c -> c.hits);
    counter("copy.fills", "Reads whose replies became copies", c -> c.fills);
    counter("invalidations", "Changes that the origin announced", c -> c.invalidations);
    counter("combined.writes", "Writes that joined another's command", c -> c.combinedWrites);
    counter("salted.adds", "Adds that went to a sub-key", c -> c.saltedAdds);
    gauge("salts", "Keys that are salted", status -> status.salts().size());
    gauge("unsettled.adds", "Salted adds not yet settled", s -> (double) s.salts().unsettledAdds());
    counter("refusals", "Requests refused by a tenant's limit", c -> c.refusals);
    gauge("relief.ratio", "The part of the requests kept off the origin", _ -> relief());
    counter("resends", "Requests sent after all, without having run", c -> c.resends);
    counter("links.lost", "Links to the origin that broke or went silent", c -> c.linksLost);
    gauge("connections", "Open client connections", sum(c -> c.connections));
    gauge("copy.bytes", "Memory taken by copies", sum(c -> c.copyBytes));
    gauge("ready", "1 if the node should get clients", status -> status.problem() == null ? 1 : 0);
    gauge("directory.up", "1 if the directory is in use", s -> s.tier().problem() == null ? 1 : 0);
    gauge(
        "directory.version", "The directory's version", status -> (double) status.tier().version());
    gauge("tier.members", "Nodes in the tier", status -> status.tier().members().size());
    total(
        "slot.moves",
        "Slots that this node saw change their owner",
        status -> (double) status.tier().slotMoves());
    gauge("rules.version", "The rules' version", status -> (double) status.rules().version());
    gauge(
        "rules.up",
        "1 if no key is refused for lack of rules",
        s -> s.rules().problem() == null ? 1 : 0);
    total(
        "move.stray.writes",
        "Writes that went straight to the old origin of moved keys",
        status -> (double) status.moves().strayWrites());
    new TrafficMetrics(registry.getPrometheusRegistry(), node, recorder).register();
    new JvmMemoryMetrics().bindTo(registry);
    new UptimeMetrics().bindTo(registry);
  }

  String scrape() {
    return registry.scrape();
  }

  private double relief() {
    long requests = recorder.requests().latest();
    long commands = recorder.originCommands().latest();
    return requests > commands ? 1 - (double) commands / requests : 0;
  }

  private void counter(String name, String description, ToLongFunction<Counters> field) {
    total(name, description, sum(field));
  }

  private void total(String name, String description, ToDoubleFunction<NodeStatus> value) {
    FunctionCounter.builder("heatsink." + name, node, value)
        .description(description)
        .register(registry);
  }

  private void gauge(String name, String description, ToDoubleFunction<NodeStatus> value) {
    Gauge.builder("heatsink." + name, node, value).description(description).register(registry);
  }

  private ToDoubleFunction<NodeStatus> sum(ToLongFunction<Counters> field) {
    return _ -> (double) recorder.count(field);
  }
}
