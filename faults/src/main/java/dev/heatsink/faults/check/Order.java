package dev.heatsink.faults.check;

import dev.heatsink.faults.check.Verdict.Excuse;
import dev.heatsink.faults.check.Verdict.Rule;
import dev.heatsink.faults.history.History;
import dev.heatsink.faults.history.Op;
import dev.heatsink.faults.history.Reset;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * The one order that the calls for all exact keys must fit in. Each cell adds what its values show;
 * this adds real time and each connection's order, and makes an MGET one node.
 */
final class Order {
  private record Lane(String session, Object scope) {}

  private record Command(Lane lane, int sequence) {}

  final Graph graph = new Graph();

  private final History history;
  private final Leeway leeway;
  private final Timeline timeline = new Timeline(graph);
  private final IdentityHashMap<Op, Integer> nodes = new IdentityHashMap<>();
  private final Map<Command, Integer> commands = new HashMap<>();

  Order(History history, Leeway leeway) {
    this.history = history;
    this.leeway = leeway;
  }

  /** Returns the node for a call that has taken effect. Other calls stay out of the order. */
  int add(Op op) {
    int node =
        leeway.isOrdered(op)
            ? commands.computeIfAbsent(
                new Command(lane(op), op.call().sequence()), _ -> graph.node(op))
            : graph.node(op);
    nodes.put(op, node);
    timeline.spans(node, leeway.earliest(op), op.completed());
    return node;
  }

  int add(Reset reset) {
    int node = graph.node(reset);
    timeline.spans(node, reset.from(), reset.to());
    return node;
  }

  void judge(Verdict verdict) {
    Map<Lane, Integer> last = new HashMap<>();
    for (Op op : history.ops()) {
      Integer node = nodes.get(op);
      if (node != null && leeway.isOrdered(op)) {
        follow(last, new Lane(op.call().session(), op.cell()), op, node);
        if (!leeway.isMoving(op)) {
          follow(last, lane(op), op, node);
        } else if (op.isDone()) {
          verdict.excuse(Excuse.MOVING, 1);
        }
      }
    }
    timeline.draw();
    List<Object> cycle = graph.cycle();
    if (!cycle.isEmpty()) {
      verdict.breach(Rule.ORDER, "Each must come before the next, and the last first", cycle);
    }
  }

  // A write with an unknown outcome may run late, so nothing has to follow it.
  private void follow(Map<Lane, Integer> last, Lane lane, Op op, int node) {
    Integer previous = op.isDone() ? last.put(lane, node) : last.get(lane);
    if (previous != null) {
      graph.before(previous, node);
    }
  }

  private Lane lane(Op op) {
    return new Lane(op.call().session(), history.cluster() ? op.cell().tag() : "");
  }
}
