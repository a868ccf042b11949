package dev.heatsink.bench.testbed;

import dev.heatsink.bench.load.Exchange;
import dev.heatsink.bench.load.Keys;
import dev.heatsink.bench.load.LoadGenerator;
import dev.heatsink.bench.load.Workload;
import dev.heatsink.testkit.Ports;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongSupplier;

/**
 * All the servers, alive together, each with data of its own. Once pinned, they take turns on one
 * core, while the load generator and the origins share the other.
 */
public final class Testbed implements AutoCloseable {
  private static final Duration ROUND = Duration.ofSeconds(1);
  private static final Duration WARM_UP = Duration.ofMillis(750);
  private static final int UNMEASURED_ROUNDS = 2;

  /** A running server. Redis is its own origin. */
  private record Instance(int port, long pid, Origin origin, Set<Keys> filled) {
    Instance(int port, long pid, Origin origin) {
      this(port, pid, origin, new HashSet<>());
    }
  }

  private final int rounds;
  private final Cpu.Cores cores = Cpu.cores();
  private final Deque<Runnable> cleanUp = new ArrayDeque<>();
  private final Map<Server, Instance> instances = new EnumMap<>(Server.class);
  private final Map<Workload, List<Exchange>> scripts = new HashMap<>();
  private final Map<Workload, Map<Server, List<Round>>> measured = new HashMap<>();
  private final Node node;

  public Testbed(int rounds) {
    this.rounds = rounds;
    Origin redis = startOrigin();
    instances.put(Server.REDIS, new Instance(redis.port(), redis.pid(), redis));

    Origin behindProxy = startOrigin();
    int proxyPort = Ports.free();
    Daemon proxy = Twemproxy.start(proxyPort, behindProxy);
    cleanUp.push(proxy::close);
    instances.put(Server.TWEMPROXY, new Instance(proxyPort, proxy.pid(), behindProxy));

    // The JVM sizes its thread pools by the cores it starts on: two, whatever the machine.
    Origin behindNode = startOrigin();
    node = new Node(behindNode, Program.TASKSET.path(), "-c", cores.both());
    cleanUp.push(node::close);
    instances.put(Server.HEATSINK, new Instance(node.port(), node.pid(), behindNode));
  }

  public int rounds() {
    return rounds;
  }

  public Node node() {
    return node;
  }

  public Origin originOfNode() {
    return instance(Server.HEATSINK).origin;
  }

  /** Runs a workload on the node, unmeasured. On one core its compiler would take too long. */
  public void warmUp(Workload workload) {
    try (LoadGenerator generator = connect(Server.HEATSINK, workload)) {
      round(Server.HEATSINK, workload, generator, WARM_UP);
    }
  }

  /** Gives the servers one core and everything else the other, until this is closed. */
  public void pin() {
    long self = ProcessHandle.current().pid();
    Cpu.pin(self, cores.load());
    cleanUp.push(() -> Cpu.pin(self, cores.allowed()));
    for (Instance instance : instances.values()) {
      Cpu.pin(instance.origin.pid(), cores.load());
      Cpu.pin(instance.pid, cores.server());
    }
  }

  /** Returns interleaved rounds of these servers: earlier ones, if they cover the same. */
  public Map<Server, List<Round>> measure(Workload workload, List<Server> servers) {
    return measured.compute(
        workload,
        (unused, earlier) ->
            earlier != null && earlier.keySet().containsAll(servers)
                ? earlier
                : interleave(workload, servers));
  }

  /** Gives a server the workload's data if it lacks it, and connects a load generator. */
  public LoadGenerator connect(Server server, Workload workload) {
    Instance instance = instance(server);
    if (instance.filled.add(workload.keys())) {
      instance.origin.fill(workload.fill());
    }
    List<Exchange> script = scripts.computeIfAbsent(workload, Workload::script);
    return new LoadGenerator(instance.port, workload.shape(), script);
  }

  private Map<Server, List<Round>> interleave(Workload workload, List<Server> servers) {
    Map<Server, LoadGenerator> generators = new EnumMap<>(Server.class);
    Map<Server, List<Round>> results = new EnumMap<>(Server.class);
    try {
      servers.forEach(server -> generators.put(server, connect(server, workload)));
      for (int i = 0; i < UNMEASURED_ROUNDS; i++) {
        generators.forEach((server, generator) -> round(server, workload, generator, ROUND));
      }
      for (int i = 0; i < rounds; i++) {
        generators.forEach(
            (server, generator) ->
                results
                    .computeIfAbsent(server, unused -> new ArrayList<>())
                    .add(round(server, workload, generator, ROUND)));
      }
      return results;
    } finally {
      generators.values().forEach(LoadGenerator::close);
    }
  }

  private Round round(Server server, Workload workload, LoadGenerator generator, Duration length) {
    Instance instance = instance(server);
    try {
      long counterBefore = counter(instance, workload) - generator.increments();
      LongSupplier originCommands = instance.origin.countCommands();
      LongSupplier cpuNanos = Cpu.stopwatch(instance.pid);
      long start = System.nanoTime();
      long requests = generator.runFor(length);
      long wallNanos = System.nanoTime() - start;
      Round round =
          new Round(requests, cpuNanos.getAsLong(), wallNanos, originCommands.getAsLong());
      long applied = counter(instance, workload) - counterBefore;
      if (applied != generator.increments()) {
        throw new IllegalStateException(
            generator.increments() + " INCRs were acknowledged, but " + applied + " applied");
      }
      return round;
    } catch (IllegalStateException | UncheckedIOException e) {
      throw new IllegalStateException(server + " failed: " + e.getMessage(), e);
    }
  }

  private static long counter(Instance instance, Workload workload) {
    return switch (workload.operation()) {
      case INCR, INCR_EXPIRE -> instance.origin.counter(workload.keys().name(0));
      default -> 0;
    };
  }

  private Instance instance(Server server) {
    return Objects.requireNonNull(instances.get(server));
  }

  private Origin startOrigin() {
    Origin origin = new Origin();
    cleanUp.push(origin::close);
    return origin;
  }

  @Override
  public void close() {
    cleanUp.forEach(Runnable::run);
  }
}
