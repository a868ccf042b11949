package dev.heatsink.cli;

import dev.heatsink.node.Node;
import dev.heatsink.node.NodeSettings;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/**
 * Runs a node until it has drained, as SIGTERM makes it. The defaults are those of {@link
 * NodeSettings}.
 */
@Command(
    name = "node",
    description = "Run a cache node in front of Redis.",
    footer = {
      "%nEach option is also a variable, such as HEATSINK_ADMIN_PORT, and a key of the --config",
      "file, such as admin-port. An option beats a variable, and a variable beats the file."
    },
    modelTransformer = SecretFiles.class,
    sortOptions = false)
final class NodeCommand implements Callable<Integer> {
  @Spec
  @SuppressWarnings("NullAway.Init") // picocli sets it
  CommandSpec spec;

  @Option(names = Settings.CONFIG, paramLabel = "FILE", description = "Settings in YAML (none).")
  @Nullable String config;

  @Option(
      names = "--origin",
      paramLabel = "URI",
      description =
          "redis://host:port (one Redis, or any member of a cluster), rediss://host:port,"
              + " redis-sentinel://host:port[,...]#name, or embedded (the default on loopback).")
  @Nullable String origin;

  @Option(
      names = "--origins",
      paramLabel = "NAME=URI",
      description = "A further origin, to which keys can be moved. Repeat it for several.")
  List<String> origins = new ArrayList<>();

  @Option(names = "--bind", paramLabel = "ADDR", description = "Address for clients (127.0.0.1).")
  @Nullable String bind;

  @Option(names = "--port", paramLabel = "N", description = "Port for clients (6380).")
  @Nullable Integer port;

  @Option(
      names = "--admin-bind",
      paramLabel = "ADDR",
      description = "Address of the admin port (127.0.0.1).")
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

  @Option(
      names = "--metrics-key-labels",
      description =
          "Put hot keys and whole prefixes in the labels of /metrics, which then needs the token.")
  boolean metricsKeyLabels;

  @Mixin SecurityOptions security = new SecurityOptions();
  @Mixin TenantOptions tenants = new TenantOptions();

  @Override
  public Integer call() {
    Node node = Node.start(settings(System.getenv()));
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

  /** Joins the options that were parsed with the variables and the settings file. */
  NodeSettings settings(Map<String, String> environment) {
    return Settings.resolve(spec, environment, NodeCommand::new, NodeCommand::build);
  }

  private NodeSettings build() {
    NodeSettings.Builder builder = NodeSettings.builder().allowPasswordless(allowPasswordless);
    set(origin, builder::origin);
    addOrigins(builder);
    set(bind, builder::bind);
    set(port, builder::port);
    set(adminBind, builder::adminBind);
    set(adminPort, builder::adminPort);
    set(clusterPort, builder::clusterPort);
    set(tier, builder::tier);
    set(advertise, builder::advertise);
    set(zone, builder::zone);
    set(weight, builder::weight);
    set(maxClients, builder::maxClients);
    set(threads, builder::threads);
    set(copyMemory, size -> builder.copyMemory(Quantities.bytes(size)));
    set(originTimeout, time -> builder.originTimeout(Quantities.duration(time)));
    maxStaleness.forEach(rule ->
        builder.maxStaleness(
            TenantOptions.name(rule), Quantities.duration(TenantOptions.value(rule))));
    tenants.applyTo(builder);
    return builder.metricsKeyLabels(metricsKeyLabels).security(security.security()).build();
  }

  // A URI may hold '=' and a name may not, so the first one parts them.
  private void addOrigins(NodeSettings.Builder builder) {
    Set<String> names = new HashSet<>();
    for (String entry : origins) {
      String[] parts = entry.split("=", 2);
      if (parts.length < 2 || !names.add(parts[0])) {
        throw new IllegalArgumentException("each origin needs a name of its own, as in NAME=URI");
      }
      builder.origin(parts[0], parts[1]);
    }
  }

  private static <T> void set(@Nullable T value, Consumer<T> setter) {
    if (value != null) {
      setter.accept(value);
    }
  }
}
