package dev.heatsink.bench;

import dev.heatsink.bench.load.Workload;
import dev.heatsink.bench.testbed.Testbed;

/** One question that the benchmark answers. */
interface Row {
  /** Returns the name that {@code --only} knows it by. */
  String name();

  Workload workload();

  /** Runs the node's code for this row before anything is measured. */
  default void warmUp(Testbed testbed) {
    testbed.warmUp(workload());
  }

  void measure(Testbed testbed, Report report);
}
