package dev.heatsink.faults.check;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Puts each node of a graph before all that start after its end, with one chain of waypoints. */
final class Timeline {
  private record Mark(int node, long time, long notBefore) {}

  private final Graph graph;
  private final List<Mark> starts = new ArrayList<>();
  private final List<Mark> ends = new ArrayList<>();

  Timeline(Graph graph) {
    this.graph = graph;
  }

  void starts(int node, long time) {
    starts.add(new Mark(node, time, time));
  }

  void ends(int node, long time) {
    ends.add(new Mark(node, time, time));
  }

  /** As both of the above. A node that ends before it starts does not precede itself. */
  void spans(int node, long start, long end) {
    starts(node, start);
    ends.add(new Mark(node, end, Math.max(start, end)));
  }

  /** Adds the edges. */
  void draw() {
    starts.sort(Comparator.comparingLong(Mark::time));
    ends.sort(Comparator.comparingLong(Mark::time));
    int[] waypoints = new int[starts.size()];
    for (int i = 0; i < waypoints.length; i++) {
      waypoints[i] = graph.node(null);
      graph.before(waypoints[i], starts.get(i).node);
      graph.before(waypoints[Math.max(0, i - 1)], waypoints[i]);
    }
    int firstLater = 0;
    for (Mark end : ends) {
      while (firstLater < waypoints.length && starts.get(firstLater).time <= end.time) {
        firstLater++;
      }
      int next = firstLater;
      while (next < waypoints.length && starts.get(next).time <= end.notBefore) {
        graph.before(end.node, starts.get(next++).node);
      }
      if (next < waypoints.length) {
        graph.before(end.node, waypoints[next]);
      }
    }
  }
}
