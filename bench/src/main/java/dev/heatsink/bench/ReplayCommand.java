package dev.heatsink.bench;

import static dev.heatsink.bench.report.Report.number;

import dev.heatsink.bench.load.LoadGenerator;
import dev.heatsink.bench.report.Report;
import dev.heatsink.bench.testbed.Node;
import dev.heatsink.bench.testbed.Origin;
import dev.heatsink.bench.testbed.Program;
import dev.heatsink.bench.trace.Replay;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Measures how much of a recorded load a node keeps off its origin. */
@Command(
    name = "replay",
    mixinStandardHelpOptions = true,
    description = "Replays each trace through a fresh node to Redis, checking every reply.")
final class ReplayCommand implements Runnable {
  private static final int IN_FLIGHT = 256;

  @Parameters(paramLabel = "TRACE", arity = "1..*", description = "A CSV file, plain or gzipped.")
  private List<Path> traces = List.of();

  @Override
  public void run() {
    Program.require(Program.REDIS, Program.LAUNCHER);
    List<Replay> replays = traces.stream().map(Replay::of).toList();
    Report report = new Report();
    replays.forEach(replay -> measure(replay, report));
    report.print(System.out);
  }

  static void measure(Replay replay, Report report) {
    System.err.println("Replaying " + replay.file());
    try (Origin origin = new Origin();
        Node node = new Node(origin)) {
      origin.fill(replay.fill());
      AtomicLong commands = new AtomicLong();
      long busiestReads =
          origin.countReads(
              replay.busiestKey(),
              () -> {
                LongSupplier counter = origin.countCommands();
                LoadGenerator.sendOnce(node.port(), IN_FLIGHT, replay.script());
                commands.set(counter.getAsLong());
              });
      int requests = replay.script().size();
      report
          .line("Trace replay, with every reply checked")
          .put("Trace", String.valueOf(replay.file().getFileName()))
          .put("Requests", number(requests, 0))
          .put("Origin commands", number(commands.doubleValue(), 0))
          .put("Relief", number(100 - 100 * commands.doubleValue() / requests, 1) + "%")
          .put("Reads of the busiest key", number((double) replay.busiestReads(), 0))
          .put("Of those, at the origin", number((double) busiestReads, 0));
    }
  }
}
