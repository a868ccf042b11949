package dev.heatsink.bench.ring;

import static dev.heatsink.bench.ring.Simulation.TICKS_PER_SECOND;

import dev.heatsink.bench.ring.Simulation.Clients;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * One simulated run: traffic starts, then the hot set shifts, then it holds for a minute, in the
 * middle of which the leader changes.
 *
 * @param steadyPercent the slots moved in the last minute
 * @param steadyPeak the most that the busiest node was over the mean in that minute
 * @param hottestSlot the requests of the hottest slot of either hot set, over a node's mean
 */
record Trial(
    Phase start,
    Phase shift,
    double steadyPercent,
    double steadyPeak,
    double hottestSlot,
    Simulation simulation) {
  static final double BALANCED = 1.1;
  private static final int PHASE_SECONDS = 20;
  private static final int DEADLINE_SECONDS = 10;

  /**
   * The time after a new hot set appears.
   *
   * @param first the busiest node over the mean, before any move
   * @param seconds from when on the busiest node stays balanced; infinite if it does not
   * @param afterDeadline the most that it is over the mean from ten seconds on
   */
  record Phase(double first, double seconds, double afterDeadline, double percentMoved) {}

  static Trial run(int nodes, Demand demand, Clients clients, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Simulation simulation = new Simulation(nodes, clients, random);
    double[] first = demand.bySlot(random);
    Phase start = phase(simulation, first);
    double[] shifted = demand.bySlot(random);
    Phase shift = phase(simulation, shifted);
    double peak = 0;
    for (int tick = 0; tick < 60 * TICKS_PER_SECOND; tick++) {
      if (tick == 30 * TICKS_PER_SECOND) {
        simulation.changeLeader();
      }
      peak = Math.max(peak, simulation.tick(shifted));
    }
    double hottest = Stream.of(first, shifted).flatMapToDouble(Arrays::stream).max().orElseThrow();
    return new Trial(
        start, shift, simulation.takePercentMoved(), peak, hottest * nodes, simulation);
  }

  /** Returns the worst balance seen, but for the ten seconds after each new hot set. */
  double busiestOnceDue() {
    return Math.max(steadyPeak, Math.max(start.afterDeadline(), shift.afterDeadline()));
  }

  boolean meetsTargets() {
    return busiestOnceDue() <= BALANCED && steadyPercent < 1;
  }

  private static Phase phase(Simulation simulation, double[] demand) {
    int ticks = PHASE_SECONDS * TICKS_PER_SECOND;
    double first = 0;
    double afterDeadline = 0;
    int balancedFrom = 0;
    for (int tick = 0; tick < ticks; tick++) {
      double busiest = simulation.tick(demand);
      if (tick == 0) {
        first = busiest;
      }
      if (busiest > BALANCED) {
        balancedFrom = tick + 1;
      }
      if (tick >= DEADLINE_SECONDS * TICKS_PER_SECOND) {
        afterDeadline = Math.max(afterDeadline, busiest);
      }
    }
    double seconds =
        balancedFrom == ticks ? Double.POSITIVE_INFINITY : (double) balancedFrom / TICKS_PER_SECOND;
    return new Phase(first, seconds, afterDeadline, simulation.takePercentMoved());
  }
}
