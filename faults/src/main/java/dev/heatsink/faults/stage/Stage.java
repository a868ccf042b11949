package dev.heatsink.faults.stage;

import static java.util.stream.Collectors.joining;

import dev.heatsink.testkit.RedisServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An origin, a tier in front of it, and clients. */
public final class Stage implements AutoCloseable {
  /** What to start, besides the origin. */
  public record Cast(int nodes, int clients, @Nullable Sabotage sabotage) {}

  private final Origin origin;
  private final List<Node> nodes = new ArrayList<>();
  private final List<Client> clients = new ArrayList<>();
  private final Node spare;
  private int clientsStarted;

  private Stage(Origin origin, Path logs, String classPath) {
    this.origin = origin;
    spare = new Node(logs, classPath, origin.uri());
  }

  public static Stage start(Origin.Kind kind, Cast cast, long seed, Path logs) {
    String classPath =
        cast.sabotage == null ? Child.CLASS_PATH : cast.sabotage.install(logs.resolve("classes"));
    Stage stage = new Stage(kind.start(), logs, classPath);
    try {
      stage.populate(cast, seed, logs, classPath);
      return stage;
    } catch (RuntimeException failure) {
      stage.close();
      throw failure;
    }
  }

  public Origin origin() {
    return origin;
  }

  /** Returns the nodes whose addresses the clients were given. */
  public List<Node> nodes() {
    return nodes;
  }

  /** Returns the node that joins and leaves. Only an SDK that follows the ring finds it. */
  public Node spare() {
    return spare;
  }

  public List<Node> allNodes() {
    return Stream.concat(nodes.stream(), Stream.of(spare)).toList();
  }

  public List<Client> clients() {
    return clients;
  }

  /** Waits until every node that may have clients has found this key's primary. */
  public void awaitWrites(String key) {
    for (Node node : allNodes()) {
      Patiently.until(
          "the node on port " + node.port() + " to write " + key,
          () -> !node.isAlive() || node.canWrite(key));
    }
  }

  @Override
  public void close() {
    clients.forEach(Client::close);
    allNodes().forEach(Node::close);
    origin.close();
  }

  // The first client reaches the nodes through proxies; the second goes straight, by the ring.
  private void populate(Cast cast, long seed, Path logs, String classPath) {
    for (int i = 0; i < cast.nodes; i++) {
      nodes.add(new Node(logs, classPath, origin.uri()));
      nodes.get(i).launch(1 + i % 2);
    }
    for (int i = 0; i < cast.clients; i++) {
      boolean byRing = i % 2 == 1;
      List<String> settings =
          List.of(
              Long.toString(seed),
              Boolean.toString(byRing),
              ports(nodes, node -> byRing ? node.port() : node.proxy().port()),
              ports(origin.servers(), RedisServer::port));
      clients.add(new Client(logs, () -> clientsStarted++, settings));
    }
    nodes.forEach(Node::awaitListening);
    clients.forEach(Client::awaitReady);
    awaitWrites("probe");
  }

  private static <T> String ports(List<T> servers, ToIntFunction<T> port) {
    return servers.stream().map(server -> "" + port.applyAsInt(server)).collect(joining(","));
  }
}
