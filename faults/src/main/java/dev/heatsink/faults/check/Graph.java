package dev.heatsink.faults.check;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What must come before what. Unnamed nodes only keep the number of edges linear. */
final class Graph {
  private static final int NONE = -1;

  private final List<@Nullable Object> names = new ArrayList<>();
  private int[] firstEdge = new int[16];
  private int[] nextEdge = new int[16];
  private int[] target = new int[16];
  private int edges;

  int node(@Nullable Object name) {
    int node = names.size();
    names.add(name);
    firstEdge = withRoomFor(node, firstEdge);
    firstEdge[node] = NONE;
    return node;
  }

  /** Adds an edge, unless both ends are the same. */
  void before(int earlier, int later) {
    if (earlier != later) {
      nextEdge = withRoomFor(edges, nextEdge);
      target = withRoomFor(edges, target);
      nextEdge[edges] = firstEdge[earlier];
      target[edges] = later;
      firstEdge[earlier] = edges++;
    }
  }

  /** Returns the names along a short cycle, or none if the nodes can be put in one order. */
  List<Object> cycle() {
    int[] pendingEdge = firstEdge.clone();
    boolean[] onPath = new boolean[names.size()];
    boolean[] cleared = new boolean[names.size()];
    int[] path = new int[names.size()];
    for (int root = 0; root < names.size(); root++) {
      int depth = 0;
      path[0] = root;
      while (depth >= 0) {
        int node = path[depth];
        int edge = pendingEdge[node];
        onPath[node] = edge != NONE;
        if (edge == NONE) {
          cleared[node] = true;
          depth--;
        } else if (onPath[target[edge]]) {
          return shortestCycleThrough(node);
        } else {
          pendingEdge[node] = nextEdge[edge];
          if (!cleared[target[edge]]) {
            path[++depth] = target[edge];
          }
        }
      }
    }
    return List.of();
  }

  /** Searches by breadth, with unnamed nodes costing nothing. */
  private List<Object> shortestCycleThrough(int start) {
    int[] reachedFrom = new int[names.size()];
    Arrays.fill(reachedFrom, NONE);
    Deque<Integer> frontier = new ArrayDeque<>(List.of(start));
    while (reachedFrom[start] == NONE) {
      int node = frontier.removeFirst();
      for (int edge = firstEdge[node]; edge != NONE; edge = nextEdge[edge]) {
        int next = target[edge];
        if (reachedFrom[next] == NONE) {
          reachedFrom[next] = node;
          if (names.get(next) == null) {
            frontier.addFirst(next);
          } else {
            frontier.addLast(next);
          }
        }
      }
    }
    List<Object> cycle = new ArrayList<>();
    int node = start;
    do {
      node = reachedFrom[node];
      Object name = names.get(node);
      if (name != null) {
        cycle.add(name);
      }
    } while (node != start);
    Collections.reverse(cycle);
    return cycle;
  }

  private static int[] withRoomFor(int index, int[] array) {
    return index < array.length ? array : Arrays.copyOf(array, 2 * array.length);
  }
}
