package dev.heatsink.bench;

import static java.util.Objects.requireNonNull;

import dev.heatsink.bench.load.Workload;
import dev.heatsink.bench.testbed.Round;
import dev.heatsink.bench.testbed.Server;
import dev.heatsink.bench.testbed.Testbed;
import java.util.List;

/** Every command that the node sends to its origin, as a share of the requests it answers. */
record Relief(String name, Workload workload, Target target) implements Row {
  @Override
  public void measure(Testbed testbed, Report report) {
    List<Round> rounds =
        requireNonNull(testbed.measure(workload, List.of(Server.HEATSINK)).get(Server.HEATSINK));
    report
        .line("Origin commands as a share of requests")
        .put("Row", name)
        .judge(target, Samples.of(rounds, Round::originPercent), 2, "%");
  }
}
