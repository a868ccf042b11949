package dev.heatsink.bench.testbed;

import dev.heatsink.bench.load.Work;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The servers, each started when it is first needed. They take turns on one core, while this
 * process and the origins share the other.
 */
public final class Testbed implements AutoCloseable {
  /**
   * What a run compares, and how often.
   *
   * @param baseline the launcher of another build
   */
  public record Options(int rounds, List<Program> redis, @Nullable Program baseline) {}

  /** A node's turn is the longer, so that it has its share of refills and collections. */
  public static final Duration NODE_TURN = Duration.ofMillis(500);

  private static final Duration PEER_TURN = Duration.ofMillis(200);
  private static final Duration REHEARSAL = Duration.ofMillis(200);
  private static final int MOST_FIRST_WARM_UP_TURNS = 40;
  private static final int MOST_LATER_WARM_UP_TURNS = 12;
  private static final int QUIET_TURNS = 2;
  private static final double QUIET_COMPILER = 0.05;

  private final Options options;
  private final Cpu.Cores cores = Cpu.cores();
  private final Map<Server, Servers> running = new EnumMap<>(Server.class);
  private final Set<Long> warmed = new HashSet<>();

  public Testbed(Options options) {
    this.options = options;
    Cpu.pin(ProcessHandle.current().pid(), cores.load());
  }

  public Options options() {
    return options;
  }

  /** Returns a sentence on the machine and the servers. */
  public String describe() {
    List<String> versions = instances(Server.REDIS).stream().map(Instance::name).toList();
    return "%s%nThe peers are twemproxy and %s; the origins are %s."
        .formatted(
            describeMachine(options.rounds), String.join(", ", versions), versions.getFirst());
  }

  /** Describes a run that starts its own servers. */
  public static String describeAlone(int rounds) {
    try (Origin origin = new Origin()) {
      return describeMachine(rounds) + " The origins are " + origin.version() + ".";
    }
  }

  private static String describeMachine(int rounds) {
    return "From one run with %d rounds, on two cores of %s with Java %s."
        .formatted(rounds, Cpu.model(), System.getProperty("java.version"));
  }

  /** Returns the one instance of a server, or for Redis one for each program. */
  public List<Instance> instances(Server server) {
    return running.computeIfAbsent(server, this::start).instances();
  }

  public Instance instance(Server server) {
    return instances(server).getFirst();
  }

  /** Stops the other servers, so that their idle work disturbs no later row. */
  public void keepOnly(Collection<Server> needed) {
    for (Server server : Server.values()) {
      Servers unneeded = needed.contains(server) ? null : running.remove(server);
      if (unneeded != null) {
        unneeded.close();
      }
    }
  }

  /** Starts a node with default settings, and returns how long it took to be ready. */
  public Duration timeStart() {
    try (Origin origin = new Origin()) {
      long start = System.nanoTime();
      Node node = new Node(origin, Servers.onTwoCores(cores).toArray(String[]::new));
      Duration taken = Duration.ofNanos(System.nanoTime() - start);
      node.close();
      return taken;
    }
  }

  /** Shows a node some work, so that code compiled for another row is not made for that alone. */
  public void rehearse(Work work, Server server) {
    try (Drive drive = Drive.of(work, instance(server))) {
      onBothCores(drive.server(), () -> drive.round(REHEARSAL));
    }
  }

  /** Runs a turn, unmeasured; on a node, again and again until its compiler has caught up. */
  public void warmUp(Instance server, Runnable turn) {
    if (server.node() == null) {
      turn.run();
      return;
    }
    int turns = warmed.add(server.pid()) ? MOST_FIRST_WARM_UP_TURNS : MOST_LATER_WARM_UP_TURNS;
    onBothCores(
        server,
        () -> {
          for (int i = 0, quiet = 0; i < turns && quiet < QUIET_TURNS; i++) {
            LongSupplier compiling = Cpu.stopwatch(server.pid(), "Compiler");
            turn.run();
            quiet = compiling.getAsLong() < QUIET_COMPILER * NODE_TURN.toNanos() ? quiet + 1 : 0;
          }
        });
  }

  /** Returns the rounds of each of these servers, which take turns at the same work. */
  public List<List<Round>> measure(Work work, List<Instance> servers) {
    List<Drive> drives = Drive.all(work, servers);
    try {
      drives.forEach(drive -> warmUp(drive.server(), () -> turn(drive)));
      return interleave(drives, Testbed::turn);
    } finally {
      drives.forEach(Drive::close);
    }
  }

  /** Gives each player a turn in every round, and returns the results of each. */
  public <P, R> List<List<R>> interleave(List<P> players, Function<P, R> turn) {
    List<List<R>> results = players.stream().<List<R>>map(_ -> new ArrayList<>()).toList();
    for (int round = 0; round < options.rounds; round++) {
      for (int i = 0; i < players.size(); i++) {
        results.get(i).add(turn.apply(players.get(i)));
      }
    }
    return results;
  }

  private static Round turn(Drive drive) {
    return drive.round(drive.server().node() == null ? PEER_TURN : NODE_TURN);
  }

  private void onBothCores(Instance server, Runnable work) {
    Cpu.pin(server.pid(), cores.both());
    work.run();
    Cpu.pin(server.pid(), cores.server());
  }

  private Servers start(Server server) {
    Servers servers = new Servers(server, options, cores);
    for (Instance instance : servers.instances()) {
      instance.origins().forEach(origin -> Cpu.pin(origin.pid(), cores.load()));
      Cpu.pin(instance.pid(), cores.server());
    }
    return servers;
  }

  @Override
  public void close() {
    keepOnly(List.of());
    Cpu.pin(ProcessHandle.current().pid(), cores.allowed());
  }
}
