package dev.heatsink.bench.sketch;

import dev.heatsink.sketch.HeavyHitter;
import dev.heatsink.sketch.HeavyHitters;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Prints Markdown tables of the sketch's accuracy, the bursts it finds and its false alarms. */
@Command(
    name = "sketch",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description = "Compares the heavy-hitter sketch with Space-Saving and exact counts.")
public final class SketchComparison implements Callable<Integer> {
  private static final int UNIFORM_SECONDS = 3;
  private static final int LOOKS_PER_SECOND = 100;

  @Spec private @Nullable CommandSpec spec;

  @Parameters(arity = "1..*", paramLabel = "FILE", description = "Traces, as CSV or CSV.gz.")
  private List<Path> files = List.of();

  @Option(names = "--width", split = ",", description = "Widths of the sketch to compare.")
  private int[] widths = {2048, 512};

  @Option(names = "--rate", description = "Records a second for bursts and uniform traffic.")
  private int perSecond = 10_000;

  @Override
  public Integer call() {
    CommandLine command = Objects.requireNonNull(spec).commandLine();
    if (perSecond <= 0 || Arrays.stream(widths).anyMatch(width -> width <= 0)) {
      throw new ParameterException(command, "--rate and --width must be positive");
    }
    List<Requests> traces = files.stream().map(Requests::read).toList();
    PrintWriter out = command.getOut();
    printAccuracy(out, traces);
    out.println();
    printBursts(out, traces);
    out.println();
    printUniform(out);
    out.flush();
    return 0;
  }

  private void printAccuracy(PrintWriter out, List<Requests> traces) {
    out.println("| Trace | Method | Memory, kB | Top-100 recall | Mean error | Worst error |");
    out.println("|---|---|--:|--:|--:|--:|");
    for (Requests trace : traces) {
      Map<String, Long> exact = trace.exactCounts();
      printRow(out, trace, new Accuracy("Exact counts", Footprint.bytes(exact), 1, 0, 0));
      for (int width : widths) {
        Accuracy.atEqualMemory(trace, exact, width).forEach(row -> printRow(out, trace, row));
      }
    }
  }

  private static void printRow(PrintWriter out, Requests trace, Accuracy row) {
    out.printf(
        Locale.ROOT,
        "| %s | %s | %,d | %.0f%% | %.2f%% | %.2f%% |%n",
        cell(trace.name()),
        row.method(),
        row.bytes() / 1000,
        100 * row.recall(),
        100 * row.meanError(),
        100 * row.maxError());
  }

  private void printBursts(PrintWriter out, List<Requests> traces) {
    out.println("| Trace | Bursting key | From request | Its requests in 1,000 | Hot after |");
    out.println("|---|---|--:|--:|--:|");
    for (Requests trace : traces) {
      List<Burst> bursts = Burst.findAll(trace);
      if (bursts.isEmpty()) {
        out.printf("| %s | none | | | |%n", cell(trace.name()));
      }
      for (Burst burst : bursts) {
        OptionalInt hotAfter = burst.hotAfter(trace, perSecond);
        out.printf(
            Locale.ROOT,
            "| %s | %s | %,d | %d | %s |%n",
            cell(trace.name()),
            cell(burst.key()),
            burst.start(),
            burst.count(),
            hotAfter.isPresent() ? hotAfter.getAsInt() : "missed");
      }
    }
  }

  private void printUniform(PrintWriter out) {
    out.println("| Uniform over | Keys ever hot | Keys ever hot, sampling 1 in 256 |");
    out.println("|--:|--:|--:|");
    for (int keys : List.of(100, 10_000, 1_000_000)) {
      out.printf(Locale.ROOT, "| %,d | %d | %d |%n", keys, everHot(keys, 1), everHot(keys, 256));
    }
  }

  private int everHot(int keys, int weight) {
    HeavyHitters sketch = HeavyHitters.builder().build();
    SplittableRandom random = new SplittableRandom(1);
    Set<String> hot = new HashSet<>();
    int recordsPerLook = Math.max(1, perSecond / LOOKS_PER_SECOND);
    for (long i = 0; i < (long) UNIFORM_SECONDS * perSecond; i++) {
      long now = i * 1_000_000_000L / perSecond;
      Requests.record(sketch, Integer.toString(random.nextInt(keys)), weight, now);
      if (i % recordsPerLook == 0) {
        sketch.top(now).stream().filter(HeavyHitter::isHot).map(Requests::keyOf).forEach(hot::add);
      }
    }
    return hot.size();
  }

  /** Keeps a key or a file name from being read as Markdown or as terminal codes. */
  private static String cell(String text) {
    return text.replaceAll("[\\\\|`*_<\\[&~]", "\\\\$0").replaceAll("\\p{Cc}", "?");
  }
}
