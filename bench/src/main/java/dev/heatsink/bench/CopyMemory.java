package dev.heatsink.bench;

import dev.heatsink.bench.load.Work;
import dev.heatsink.bench.report.Report;
import dev.heatsink.bench.report.Samples;
import dev.heatsink.bench.report.Target;
import dev.heatsink.bench.testbed.Drive;
import dev.heatsink.bench.testbed.Node;
import dev.heatsink.bench.testbed.Server;
import dev.heatsink.bench.testbed.Testbed;
import java.util.List;
import java.util.Objects;

/** What the copies take in a heap of 256 MB, when more is worth copying than their budget holds. */
record CopyMemory(String name, Work work) implements Row {
  private static final int BUDGET_MEBIBYTES = 64;

  @Override
  public List<Server> servers() {
    return List.of(Server.SMALL_HEAP);
  }

  @Override
  public void measure(Testbed testbed, Report report) {
    try (Drive drive = Drive.of(work, testbed.instance(Server.SMALL_HEAP))) {
      testbed.warmUp(drive.server(), () -> mebibytesAfter(drive));
      List<Double> sizes =
          testbed.interleave(List.of(drive), CopyMemory::mebibytesAfter).getFirst();
      report
          .line(StartUp.TABLE)
          .put("Row", name)
          .put("Figure", "copies in a heap of 256 MB")
          .judge(Target.atMost(BUDGET_MEBIBYTES), Samples.of(sizes, size -> size), 1, " MiB");
    }
  }

  private static double mebibytesAfter(Drive drive) {
    drive.round(Testbed.NODE_TURN);
    Node node = Objects.requireNonNull(drive.server().node());
    return node.metric("heatsink_copy_bytes") / (1 << 20);
  }
}
