package dev.heatsink.cli;

import dev.heatsink.node.Node;
import dev.heatsink.node.NodeSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/**
 * Runs a node until it has drained, as SIGTERM makes it. The defaults are those of {@link
 * NodeSettings}.
 */
@Command(name = "node", description = "Run a cache node in front of Redis.", sortOptions = false)
final class NodeCommand implements Callable<Integer> {
  @Spec
  @SuppressWarnings("NullAway.Init") // picocli sets it
  CommandSpec spec;

  @Option(
      names = "--origin",
      paramLabel = "URI",
      description =
          "redis://host:port (one Redis, or any member of a cluster), rediss://host:port,"
              + " redis-sentinel://host:port[,...]#name, or embedded (the default on loopback).")
  @Nullable String origin;

  @Option(names = "--bind", paramLabel = "ADDR", description = "Address for clients (127.0.0.1).")
  @Nullable String bind;

  @Option(names = "--port", paramLabel = "N", description = "Port for clients (6380).")
  @Nullable Integer port;

  @Option(
      names = "--admin-bind",
      paramLabel = "ADDR",
      description = "Address of the admin port, which shows key names to anyone (127.0.0.1).")
  @Nullable String adminBind;

  @Option(
      names = "--admin-port",
      paramLabel = "N",
      description = "HTTP port for health, hot keys and metrics (8380).")
  @Nullable Integer adminPort;

  @Option(
      names = "--cluster-port",
      paramLabel = "N",
      description = "Port that shows the tier to clients as a Redis Cluster (none).")
  @Nullable Integer clusterPort;

  @Option(
      names = "--tier",
      paramLabel = "NAME",
      description = "Nodes with one origin and one tier name form a ring (default).")
  @Nullable String tier;

  @Option(
      names = "--advertise",
      paramLabel = "HOST",
      description = "Name or address at which clients reach this node (the one it binds).")
  @Nullable String advertise;

  @Option(
      names = "--zone",
      paramLabel = "NAME",
      description = "What this node may fail together with, such as a rack (none).")
  @Nullable String zone;

  @Option(
      names = "--weight",
      paramLabel = "N",
      description = "Its share of the slots and the load, relative to other nodes (1).")
  @Nullable Integer weight;

  @Option(
      names = "--max-clients",
      paramLabel = "N",
      description = "How many clients may be connected at once (10000).")
  @Nullable Integer maxClients;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "Event loops that serve clients (half the cores, from 1 to 8).")
  @Nullable Integer threads;

  @Option(
      names = "--max-staleness",
      paramLabel = "[PREFIX=]TIME",
      description = {
        "How old a reply may be, such as 500ms or product:=2s (0: exact).",
        "Repeat it for several prefixes; the longest match wins."
      })
  List<String> maxStaleness = new ArrayList<>();

  @Option(
      names = "--copy-memory",
      paramLabel = "SIZE",
      description = "Memory for copies, such as 64mb (256mb, or a quarter of the heap if less).")
  @Nullable String copyMemory;

  @Option(
      names = "--origin-timeout",
      paramLabel = "TIME",
      description = "How long the origin may stay silent before requests fail (5s).")
  @Nullable String originTimeout;

  @Option(
      names = "--allow-passwordless",
      description = "Listen beyond loopback even if the origin asks for no password.")
  boolean allowPasswordless;

  @Override
  public Integer call() {
    Node node = Node.start(settings());
    Runtime.getRuntime().addShutdownHook(new Thread(node::drain));
    spec.commandLine()
        .getOut()
        .printf(
            "Heatsink is listening on port %d, in front of %s. Health, hot keys and metrics are on"
                + " port %d.%n",
            node.port(), node.origin(), node.adminPort());
    if (node.clusterPort() != 0) {
      spec.commandLine().getOut().printf("Cluster clients go to port %d.%n", node.clusterPort());
    }
    node.awaitDrained();
    return 0;
  }

  NodeSettings settings() {
    NodeSettings.Builder builder = NodeSettings.builder().allowPasswordless(allowPasswordless);
    set("--origin", origin, builder::origin);
    set("--bind", bind, builder::bind);
    set("--port", port, builder::port);
    set("--admin-bind", adminBind, builder::adminBind);
    set("--admin-port", adminPort, builder::adminPort);
    set("--cluster-port", clusterPort, builder::clusterPort);
    set("--tier", tier, builder::tier);
    set("--advertise", advertise, builder::advertise);
    set("--zone", zone, builder::zone);
    set("--weight", weight, builder::weight);
    set("--max-clients", maxClients, builder::maxClients);
    set("--threads", threads, builder::threads);
    set("--copy-memory", copyMemory, size -> builder.copyMemory(Quantities.bytes(size)));
    set(
        "--origin-timeout",
        originTimeout,
        time -> builder.originTimeout(Quantities.duration(time)));
    maxStaleness.forEach(rule -> set("--max-staleness", rule, same -> addBound(builder, rule)));
    try {
      return builder.build();
    } catch (IllegalArgumentException invalid) {
      throw new ParameterException(spec.commandLine(), invalid.getMessage());
    }
  }

  private static void addBound(NodeSettings.Builder builder, String rule) {
    int equals = rule.lastIndexOf('=');
    builder.maxStaleness(
        rule.substring(0, Math.max(0, equals)), Quantities.duration(rule.substring(equals + 1)));
  }

  private <T> void set(String option, @Nullable T value, Consumer<T> setter) {
    try {
      if (value != null) {
        setter.accept(value);
      }
    } catch (IllegalArgumentException invalid) {
      throw new ParameterException(spec.commandLine(), option + ": " + invalid.getMessage());
    }
  }
}
