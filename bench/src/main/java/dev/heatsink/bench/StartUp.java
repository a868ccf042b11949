package dev.heatsink.bench;

import dev.heatsink.bench.report.Report;
import dev.heatsink.bench.report.Samples;
import dev.heatsink.bench.report.Target;
import dev.heatsink.bench.testbed.Server;
import dev.heatsink.bench.testbed.Testbed;
import java.time.Duration;
import java.util.List;

/** The time from the launcher's start until the node says that it is ready. */
record StartUp(String name) implements Row {
  static final String TABLE = "Memory and start-up";

  @Override
  public List<Server> servers() {
    return List.of();
  }

  @Override
  public void measure(Testbed testbed, Report report) {
    List<Duration> times = testbed.interleave(List.of(testbed), Testbed::timeStart).getFirst();
    report
        .line(TABLE)
        .put("Row", name)
        .put("Figure", "time until ready")
        .judge(Target.atMost(1.5), Samples.of(times, time -> time.toMillis() / 1e3), 2, " s");
  }
}
