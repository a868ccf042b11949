package dev.heatsink.bench.sketch;

import java.io.PrintStream;
import org.openjdk.jol.info.GraphLayout;
import org.openjdk.jol.vm.VM;

/** Measures the heap that an object and everything it refers to take. */
final class Footprint {
  static {
    // Lets JOL look inside records and lambdas.
    System.setProperty("jol.magicFieldOffset", "true");
    // JOL prints its start-up warnings on standard output, which is for the tables.
    PrintStream out = System.out;
    System.setOut(System.err);
    try {
      VM.current();
    } finally {
      System.setOut(out);
    }
  }

  private Footprint() {}

  static long bytes(Object root) {
    return GraphLayout.parseInstance(root).totalSize();
  }
}
