package dev.heatsink.bench.limits;

import dev.heatsink.bench.testbed.Program;
import java.time.Duration;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code scripts/bench soak}: see {@link Soak}. */
@Command(
    name = "soak",
    description =
        "Runs light, mixed traffic, and fails on a wrong reply, a leak or growing memory.",
    mixinStandardHelpOptions = true)
public final class SoakCommand implements Runnable {
  @Option(names = "--minutes", paramLabel = "N", description = "How long it runs (default: 30).")
  private int minutes = 30;

  @Option(names = "--plant-leak", description = "Lose one buffer on purpose: the soak must fail.")
  private boolean plantLeak;

  @Override
  public void run() {
    if (minutes < 1) {
      throw new IllegalArgumentException("--minutes must be at least 1");
    }
    Program.require(Program.REDIS);
    Consumer<String> progress = System.err::println;
    try (Soak soak = new Soak(progress)) {
      if (plantLeak) {
        soak.node.order(NodeMain.Order.LEAK);
      }
      System.out.println("Passed: " + soak.run(Duration.ofMinutes(minutes)));
    }
  }
}
