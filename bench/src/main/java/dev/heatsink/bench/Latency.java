package dev.heatsink.bench;

import static dev.heatsink.bench.report.Report.number;

import dev.heatsink.bench.load.Exchange;
import dev.heatsink.bench.load.OpenLoop;
import dev.heatsink.bench.load.Work;
import dev.heatsink.bench.report.Report;
import dev.heatsink.bench.report.Samples;
import dev.heatsink.bench.report.Target;
import dev.heatsink.bench.testbed.Drive;
import dev.heatsink.bench.testbed.Instance;
import dev.heatsink.bench.testbed.Round;
import dev.heatsink.bench.testbed.Server;
import dev.heatsink.bench.testbed.Testbed;
import java.util.List;
import java.util.function.Function;
import org.HdrHistogram.Histogram;

/**
 * How long single requests take through a node and through twemproxy. One connection waits for each
 * reply; many send at a fixed rate, which is half of what twemproxy manages with that work.
 */
record Latency(String name, Work work) implements Row {
  @Override
  public List<Server> servers() {
    return List.of(Server.HEATSINK, Server.TWEMPROXY);
  }

  @Override
  public void measure(Testbed testbed, Report report) {
    List<Instance> servers = servers().stream().map(testbed::instance).toList();
    List<Drive> drives = Drive.all(work, servers);
    try {
      if (work.shape().connections() == 1) {
        compare(
            testbed, drives, drive -> drive.generator().timeEach(Testbed.NODE_TURN), "", report);
      } else {
        double rate = capacity(testbed, servers.get(1)) / 2;
        List<Exchange> script = work.script();
        compare(
            testbed,
            drives,
            drive -> atRate(drive.server(), script, rate),
            number(rate, 0),
            report);
      }
    } finally {
      drives.forEach(Drive::close);
    }
  }

  private double capacity(Testbed testbed, Instance server) {
    return Samples.of(testbed.measure(work, List.of(server)).get(0), Round::perSecond).median();
  }

  private Histogram atRate(Instance server, List<Exchange> script, double perSecond) {
    int connections = work.shape().connections();
    OpenLoop.Flow flow =
        new OpenLoop.Flow(server.endpoint().port(), connections, script, perSecond);
    try (OpenLoop load = new OpenLoop(List.of(flow))) {
      load.runFor(Testbed.NODE_TURN.dividedBy(10)); // The new connections are set up meanwhile.
      return load.runFor(Testbed.NODE_TURN).get(0);
    }
  }

  private void compare(
      Testbed testbed,
      List<Drive> drives,
      Function<Drive, Histogram> turn,
      String rate,
      Report report) {
    drives.forEach(drive -> testbed.warmUp(drive.server(), () -> turn.apply(drive).reset()));
    List<List<Histogram>> rounds = testbed.interleave(drives, turn);
    for (int percentile : new int[] {50, 99}) {
      Function<Histogram, Double> micros = nanos -> nanos.getValueAtPercentile(percentile) / 1e3;
      String label = name + " p" + percentile;
      report
          .line("Latency in microseconds")
          .put("Row", label)
          .put("Requests a second", rate)
          .put("Heatsink", number(Samples.of(rounds.get(0), micros).median(), 0))
          .put("twemproxy", number(Samples.of(rounds.get(1), micros).median(), 0))
          .judge(Target.atMost(1), Samples.ratios(rounds.get(0), rounds.get(1), micros), 2, "×")
          .compare(label + " / twemproxy", Target.atMost(1));
    }
  }
}
