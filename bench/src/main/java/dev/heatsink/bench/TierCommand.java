package dev.heatsink.bench;

import dev.heatsink.bench.load.Catalogue;
import dev.heatsink.bench.load.Pace;
import dev.heatsink.bench.report.Report;
import dev.heatsink.bench.testbed.Program;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The benchmarks of several real nodes, each on servers of its own. */
@Command(
    name = "tier",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description = "Measures up to five nodes under cluster clients, checking every reply.")
final class TierCommand implements Runnable {
  static final double SKEW = 1.2;
  static final Duration WARM_UP = Duration.ofSeconds(30);
  private static final int KEYS = 1_000_000;
  private static final List<String> PARTS =
      List.of("balance", "balance-batched", "relief", "change");

  @Option(names = "--only", split = ",", paramLabel = "PART", description = "The parts to run.")
  private List<String> parts = new ArrayList<>(PARTS);

  @Option(names = "--seed", description = "Chooses the hot sets.")
  private long seed = 1;

  @Override
  public void run() {
    if (!PARTS.containsAll(parts)) {
      throw new IllegalArgumentException("--only takes " + String.join(", ", PARTS));
    }
    Program.require(Program.REDIS, Program.LAUNCHER);
    Catalogue keys = new Catalogue(KEYS);
    Report report = new Report();
    try {
      for (String part : parts) {
        System.err.println("Measuring " + part);
        SplittableRandom hotSets = new SplittableRandom(seed);
        switch (part) {
          case "balance" -> TierBalance.measure(Pace.singly(15_000), keys, hotSets, report);
          case "balance-batched" ->
              TierBalance.measure(Pace.inBatches(300_000), keys, hotSets, report);
          case "relief" -> TierRelief.measure(keys, hotSets, report);
          default -> TierChange.measure(keys, hotSets, report);
        }
      }
    } finally {
      report.print(System.out);
    }
  }

  static String verdict(boolean met) {
    return met ? "met" : "**missed**";
  }
}
