package dev.heatsink.bench.testbed;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heatsink.core.route.HashSlot;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A tier of nodes with cluster ports, on one origin. The first node is the one that is asked. */
public final class Nodes implements AutoCloseable {
  private final int originPort;
  private final List<Node> nodes = new CopyOnWriteArrayList<>();

  /** Starts the nodes, and waits until each knows that all have equal numbers of slots. */
  public Nodes(int originPort, int count) {
    this.originPort = originPort;
    try {
      while (nodes.size() < count) {
        add();
      }
      await("the ring to settle")
          .atMost(Duration.ofSeconds(30))
          .until(() -> nodes.stream().allMatch(node -> isSettled(rows(node), count)));
    } catch (RuntimeException failure) {
      close();
      throw failure;
    }
  }

  /** The dead nodes of an earlier tier on this origin are listed until their leases run out. */
  private static boolean isSettled(List<JsonNode> rows, int count) {
    return rows.size() == count
        && rows.stream().allMatch(row -> row.path("slots").asInt() >= HashSlot.COUNT / count);
  }

  /** Starts another node, and returns once it is ready; its slots come after that. */
  public Node add() {
    Node node = Node.withClusterPort(originPort);
    nodes.add(node);
    return node;
  }

  public Node get(int index) {
    return nodes.get(index);
  }

  public List<Integer> clusterPorts() {
    return nodes.stream().map(Node::clusterPort).toList();
  }

  /** Returns the loops that each member kept busy in its last report, in an order that holds. */
  public double[] loads() {
    return rows(get(0)).stream().mapToDouble(row -> row.path("load").asDouble()).toArray();
  }

  /** Returns how many times a slot has changed its owner. */
  public long slotMoves() {
    return (long) get(0).metric("heatsink_slot_moves_total");
  }

  private static List<JsonNode> rows(Node node) {
    return node.json("/api/ring").path("nodes").valueStream().toList();
  }

  @Override
  public void close() {
    nodes.forEach(Node::close);
  }
}
