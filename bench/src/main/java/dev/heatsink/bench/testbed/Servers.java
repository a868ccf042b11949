package dev.heatsink.bench.testbed;

import dev.heatsink.bench.load.Endpoint;
import dev.heatsink.testkit.Authority;
import dev.heatsink.testkit.Ports;
import dev.heatsink.testkit.RedisCluster;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** The processes that make up one {@link Server}. */
final class Servers implements AutoCloseable {
  private static final int PRIMARIES = 3;

  private final Deque<Runnable> cleanUp = new ArrayDeque<>();
  private final Cpu.Cores cores;
  private final List<Instance> instances;

  private record Tls(Path authority, String certificate, String key) {}

  Servers(Server server, Testbed.Options options, Cpu.Cores cores) {
    this.cores = cores;
    instances =
        switch (server) {
          case REDIS -> options.redis().stream().map(this::redis).toList();
          case REDIS_WITH_TLS -> options.redis().stream().map(this::redisWithTls).toList();
          case TWEMPROXY -> List.of(twemproxy());
          case HEATSINK -> List.of(node("Heatsink"));
          case BASELINE -> List.of(baseline(Objects.requireNonNull(options.baseline())));
          case PLAIN -> List.of(node("a plain node"));
          case STALE -> List.of(node("Heatsink", "--max-staleness", "500ms"));
          case TWO_LOOPS -> List.of(node("Heatsink", "--threads", "2"));
          case SMALL_HEAP -> List.of(smallHeap());
          case WITH_TLS -> List.of(nodeWithTls());
          case CLUSTER_PORT -> List.of(clusterPort());
          case NAMED_ORIGINS -> List.of(namedOrigins());
          case ON_CLUSTER -> List.of(onCluster());
        };
  }

  List<Instance> instances() {
    return instances;
  }

  /** The JVM sizes its thread pools by the cores it starts on: two, whatever the machine. */
  static List<String> onTwoCores(Cpu.Cores cores) {
    return List.of(Program.TASKSET.path(), "-c", cores.both());
  }

  private Instance redis(Program program) {
    Origin redis = origin(program);
    Endpoint endpoint = Endpoint.plain(redis.port());
    return new Instance(redis.version(), endpoint, redis.pid(), List.of(redis), null);
  }

  private Instance redisWithTls(Program program) {
    Tls tls = certify();
    int port = Ports.free();
    Origin redis =
        origin(
            program,
            "--tls-port",
            Integer.toString(port),
            "--tls-auth-clients",
            "no",
            "--tls-cert-file",
            tls.certificate,
            "--tls-key-file",
            tls.key);
    Endpoint endpoint = Endpoint.secure(port, tls.authority);
    return new Instance(redis.version(), endpoint, redis.pid(), List.of(redis), null);
  }

  private Instance twemproxy() {
    Origin origin = origin(Program.REDIS);
    int port = Ports.free();
    Daemon proxy = Twemproxy.start(port, origin);
    cleanUp.push(proxy::close);
    return new Instance("twemproxy", Endpoint.plain(port), proxy.pid(), List.of(origin), null);
  }

  private Instance node(String name, String... options) {
    return new Launch().with(options).start(name);
  }

  private Instance baseline(Program launcher) {
    Launch launch = new Launch();
    launch.launcher = launcher;
    return launch.start("the baseline");
  }

  private Instance smallHeap() {
    Launch launch = new Launch();
    String others = System.getenv().getOrDefault("JAVA_OPTS", "");
    launch.wrapper.addAll(List.of("env", "JAVA_OPTS=" + others + " -Xmx256m"));
    return launch.start("Heatsink");
  }

  private Instance nodeWithTls() {
    Tls tls = certify();
    Launch launch = new Launch().with("--tls-cert", tls.certificate, "--tls-key", tls.key);
    launch.endpoint = node -> Endpoint.secure(node.port(), tls.authority);
    return launch.start("Heatsink");
  }

  /** A lone node has all the slots, so any client can use its cluster port. */
  private Instance clusterPort() {
    Launch launch = new Launch();
    launch.clusterPort = Ports.free();
    launch.endpoint = node -> Endpoint.plain(node.clusterPort());
    return launch.start("Heatsink");
  }

  /** The rule's range takes about half of the cold keys and half of the hot ones. */
  private Instance namedOrigins() {
    Origin second = origin(Program.REDIS);
    Launch launch = new Launch().with("--origins", "second=redis://127.0.0.1:" + second.port());
    launch.origins.addAll(List.of(origin(Program.REDIS), second));
    Instance instance = launch.start("Heatsink");
    Objects.requireNonNull(instance.node())
        .order("rule", "--from", "cold:5", "--until", "hot:5", "--to", "second");
    return instance;
  }

  private Instance onCluster() {
    RedisCluster cluster = RedisCluster.start(PRIMARIES, 0);
    cleanUp.push(cluster::close);
    Launch launch = new Launch();
    cluster.members().forEach(member -> launch.origins.add(new Origin(member)));
    launch.origins.forEach(primary -> cleanUp.push(primary::close));
    return launch.start("Heatsink");
  }

  private Origin origin(Program program, String... options) {
    Origin origin = new Origin(program, options);
    cleanUp.push(origin::close);
    return origin;
  }

  private static Tls certify() {
    try {
      Path directory = Files.createTempDirectory("heatsink-bench");
      Authority authority = Authority.create(directory, "authority");
      Authority.Pair pair = authority.issue("server", "IP:127.0.0.1");
      try (Stream<Path> files = Files.walk(directory)) {
        files.map(Path::toFile).forEach(File::deleteOnExit);
      }
      return new Tls(authority.certificate(), pair.certificate().toString(), pair.key().toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    cleanUp.forEach(Runnable::run);
  }

  /** How a node is to differ from one with default settings before a fresh Redis. */
  private final class Launch {
    final List<String> wrapper = new ArrayList<>(onTwoCores(cores));
    final List<String> options = new ArrayList<>();
    final List<Origin> origins = new ArrayList<>();
    Program launcher = Program.LAUNCHER;
    Function<Node, Endpoint> endpoint = node -> Endpoint.plain(node.port());
    int clusterPort;

    Launch with(String... words) {
      options.addAll(List.of(words));
      return this;
    }

    Instance start(String name) {
      if (origins.isEmpty()) {
        origins.add(origin(Program.REDIS));
      }
      Node node = new Node(launcher, origins.getFirst().port(), clusterPort, wrapper, options);
      cleanUp.push(node::close);
      return new Instance(name, endpoint.apply(node), node.pid(), origins, node);
    }
  }
}
