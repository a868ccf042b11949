package dev.heatsink.client;

import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Chooses which of a spread slot's nodes this client reads from. It keeps to one, so that its reads
 * share that node's barriers, and the many instances of an application divide themselves by load.
 */
final class Spread {
  /** Keeps idle nodes from differing by noise, and stands for a load that is not known. */
  private static final double BASE_LOAD = 50;

  private static final double TOLERATED_RATIO = 1.25;

  /** At each poll. All instances see the same loads, and must not all move at once. */
  private static final double CHANCE_TO_MOVE = 0.05;

  private Spread() {}

  /** Picks among servers, of which there is at least one, given the id of the last choice. */
  static Ring.Member choose(
      List<Ring.Member> servers, @Nullable String current, RandomGenerator random) {
    double least = servers.stream().mapToDouble(Spread::burden).min().orElseThrow();
    for (Ring.Member server : servers) {
      if (server.id().equals(current)
          && (burden(server) <= least * TOLERATED_RATIO || random.nextDouble() >= CHANCE_TO_MOVE)) {
        return server;
      }
    }
    double left = random.nextDouble(servers.stream().mapToDouble(each -> 1 / burden(each)).sum());
    for (Ring.Member server : servers) {
      left -= 1 / burden(server);
      if (left < 0) {
        return server;
      }
    }
    return servers.getFirst();
  }

  private static double burden(Ring.Member server) {
    return BASE_LOAD + Math.max(0, server.load());
  }
}
