package dev.heatsink.bench.ring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.bench.ring.Simulation.Clients;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulationTest {
  @ParameterizedTest
  @CsvSource({"5, 0.2, USE_THE_OWNER", "30, 0.0333, USE_THE_OWNER", "30, 1, USE_ALL_SERVERS"})
  void aTierIsBalancedInTenSecondsAndThenKeepsStill(int nodes, double cap, Clients clients) {
    Trial trial = Trial.run(nodes, new Demand(cap), clients, 1);

    assertThat(trial.start().first()).isGreaterThan(1.2);
    assertThat(trial.busiestOnceDue()).isLessThanOrEqualTo(1.1);
    assertThat(trial.steadyPercent()).isLessThan(1);
  }

  @Test
  void clientsFollowATableTwoSecondsAfterItIsPublished() {
    SplittableRandom random = new SplittableRandom(1);
    Simulation simulation = new Simulation(5, Clients.USE_THE_OWNER, random);
    double[] demand = new Demand(0.2).bySlot(random);
    long version = simulation.table().version();
    double unbalanced = simulation.tick(demand);
    for (int tick = 0; tick < 10 && simulation.table().version() == version; tick++) {
      simulation.tick(demand);
    }

    for (int tick = 0; tick < 2 * Simulation.TICKS_PER_SECOND; tick++) {
      assertThat(simulation.tick(demand)).isEqualTo(unbalanced);
    }
    assertThat(simulation.tick(demand)).isLessThan(unbalanced);
  }
}
