package dev.heatsink.cli;

import dev.heatsink.client.HeatsinkException;
import dev.heatsink.node.NodeSettings;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Shows a tier at work, with nothing but this process. */
@Command(
    name = "demo",
    description = "Send a flash sale to three nodes, and watch it on the dashboard.")
final class DemoCommand implements Callable<Integer> {
  @Spec
  @SuppressWarnings("NullAway.Init") // picocli sets it
  CommandSpec spec;

  @Option(
      names = "--origin",
      paramLabel = "URI",
      description = "Run on this Redis, with keys and a tier name of its own (embedded).")
  String origin = NodeSettings.EMBEDDED;

  @Option(
      names = "--admin-port",
      paramLabel = "PORT",
      description = "The first node's admin port, for dashboard and metrics (any that is free).")
  int adminPort;

  @Option(names = "--keep-running", description = "Go on sending traffic until Ctrl-C.")
  boolean keepRunning;

  @Override
  public Integer call() {
    // The nodes' notes on joins and salts would talk over the story.
    System.setProperty("org.slf4j.simpleLogger.log.dev.heatsink", "warn");
    checkOptions();
    try (DemoClock clock = new DemoClock()) {
      return run(clock, spec.commandLine().getOut());
    }
  }

  private int run(DemoClock clock, PrintWriter out) {
    try (DemoTier tier = new DemoTier(origin, adminPort);
        FlashSale shop = new FlashSale(tier::connect, tier.keyPrefix())) {
      DemoStory story = new DemoStory(tier, shop, clock, out);
      story.tell();
      if (keepRunning) {
        out.println("The sale goes on until Ctrl-C: " + tier.dashboard());
        story.goOn();
      }
      out.println("To look around, add --keep-running. With your own Redis:");
      out.println("  ./heatsink node --origin redis://127.0.0.1:6379");
      return ExitCode.OK;
    } catch (CancellationException interrupted) {
      Arrays.stream(interrupted.getSuppressed()).forEach(this::report);
      return ExitCode.OK; // the JVM is ending, with the signal's own code
    } catch (DemoFailure | HeatsinkException failure) {
      report(failure);
      return ExitCode.SOFTWARE;
    }
  }

  private void report(Throwable failure) {
    String reason = Output.printable(String.valueOf(failure.getMessage()));
    spec.commandLine().getErr().println("heatsink: the demo failed: " + reason);
  }

  private void checkOptions() {
    try {
      NodeSettings.builder().origin(origin).adminPort(adminPort);
    } catch (IllegalArgumentException unusable) {
      throw new ParameterException(spec.commandLine(), unusable.getMessage());
    }
  }
}
