package dev.heatsink.cli;

import static dev.heatsink.cli.Table.cell;

import dev.heatsink.analysis.Analysis;
import dev.heatsink.analysis.Findings;
import dev.heatsink.analysis.Findings.Count;
import dev.heatsink.analysis.Findings.Relief;
import dev.heatsink.trace.Trace;
import dev.heatsink.trace.TraceException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.apache.commons.io.input.BoundedInputStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Prints what {@link Analysis} finds in a trace. */
@Command(
    name = "analyze",
    description = "Find a recording's hot keys and skew, and the relief that Heatsink would give.",
    footer = {
      "",
      "  timeout 30 redis-cli monitor | heatsink analyze -",
      "",
      "Exits with 1 if the trace cannot be read, and with 2 on a wrong option."
    },
    sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class AnalyzeCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(
      paramLabel = "FILE",
      description =
          "MONITOR output, or CSV with the columns op and key; gzipped or not; - for standard input.")
  Path file;

  @Option(names = "--nodes", paramLabel = "N", description = "Nodes to work out the skew for (8).")
  int nodes = 8;

  @Option(names = "--top", paramLabel = "N", description = "Names in each list, up to 100 (10).")
  int top = 10;

  @Option(
      names = "--prefix-parts",
      paramLabel = "N",
      description = "A prefix is a key up to its Nth colon (1).")
  int prefixParts = 1;

  @Option(
      names = "--rate",
      paramLabel = "N",
      description = "Requests a second (as recorded, or 10000 if the trace has no times).")
  double rate;

  @Option(
      names = "--round-trip",
      paramLabel = "TIME",
      description = "From a node to the origin and back (0.5ms).")
  String roundTrip = "0.5ms";

  @Mixin Output output = new Output();

  @Override
  public Integer call() throws IOException {
    Analysis.Options options = options();
    Findings findings;
    try (ProgressBar bar = new ProgressBar(spec.commandLine().getErr())) {
      boolean piped = file.toString().equals("-");
      long size = piped ? 0 : file.toFile().length();
      BoundedInputStream bytes =
          BoundedInputStream.builder().setInputStream(piped ? System.in : Trace.open(file)).get();
      findings =
          Analysis.of(
              piped ? "standard input" : file.toString(),
              bytes,
              options,
              read ->
                  bar.show(
                      size > 0 ? (double) bytes.getCount() / size : -1,
                      cell("%,d requests", read)));
    } catch (TraceException unreadable) {
      throw new CommandFailure(String.valueOf(unreadable.getMessage()));
    }
    output.print(findings, describe(findings));
    return 0;
  }

  private Analysis.Options options() {
    try {
      return new Analysis.Options(nodes, top, prefixParts, rate, Quantities.duration(roundTrip));
    } catch (IllegalArgumentException wrong) {
      throw new ParameterException(spec.commandLine(), String.valueOf(wrong.getMessage()));
    }
  }

  private static List<String> describe(Findings found) {
    List<String> lines = new ArrayList<>();
    lines.add(
        String.format(
            Locale.ROOT,
            "%,d requests in %,.1f s: %,d reads and %,d writes of about %,d keys",
            found.requests(),
            found.seconds(),
            found.reads(),
            found.writes(),
            found.distinctKeys()));
    long uses = found.reads() + found.writes();
    lines.addAll(counts("BUSIEST KEYS", found.keys(), uses));
    lines.addAll(counts("PREFIXES", found.prefixes(), uses));
    lines.addAll(counts("HASH TAGS", found.tags(), uses));
    lines.addAll(
        Table.section(
            List.of("HOT KEYS", "PEAK/S", "AT"),
            found.bursts().stream()
                .map(b ->
                    List.of(b.name(), cell("%,d", b.perSecond()), cell("%,.1f s", b.atSecond())))));
    if (found.bursts().isEmpty()) {
      lines.addAll(
          List.of("", "At this rate, no key is ever hot. To see it at another, give --rate."));
    }
    lines.addAll(
        Table.section(
            List.of("PLACEMENT ON " + found.nodes() + " NODES", "BUSIEST OVER MEAN"),
            found.skew().stream()
                .map(s -> List.of(s.placement(), cell("%.2f", s.mostOverMean())))));
    Relief relief = found.relief();
    lines.add("");
    lines.add(
        String.format(
            Locale.ROOT,
            "Estimated relief: %.1f%%. The origin would get %,d commands, %,d of them PINGs.",
            100 * relief.share(),
            relief.originCommands(),
            relief.barriers()));
    lines.add(
        String.format(
            Locale.ROOT,
            "Copies would answer %,d reads, and %,d writes would join another.",
            relief.fromCopies(),
            relief.combined()));
    lines.addAll(found.notes());
    return lines;
  }

  private static List<String> counts(String title, List<Count> counts, long uses) {
    return Table.section(
        List.of(title, "SHARE", "READS", "WRITES", "SPARED"),
        counts.stream()
            .map(count ->
                List.of(
                    count.name(),
                    cell("%.1f%%", 100.0 * (count.reads() + count.writes()) / uses),
                    cell("%,d", count.reads()),
                    cell("%,d", count.writes()),
                    cell("%.0f%%", 100.0 * count.spared() / (count.reads() + count.writes())))));
  }
}
