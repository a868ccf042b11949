package dev.heatsink.bench;

import dev.heatsink.bench.report.Report;
import dev.heatsink.bench.testbed.Server;
import dev.heatsink.bench.testbed.Testbed;
import java.util.List;

/** One question that the benchmark answers. */
interface Row {
  /** Returns the name that {@code --only} knows it by. */
  String name();

  /** Returns the servers that must be kept running until this row has been measured. */
  List<Server> servers();

  /** Runs the shared node's code for this row, before any row is measured. */
  default void rehearse(Testbed testbed) {}

  void measure(Testbed testbed, Report report);
}
