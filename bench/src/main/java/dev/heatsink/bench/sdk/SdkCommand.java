package dev.heatsink.bench.sdk;

import dev.heatsink.bench.report.Page;
import dev.heatsink.bench.report.Report;
import dev.heatsink.bench.testbed.Node;
import dev.heatsink.bench.testbed.Origin;
import dev.heatsink.bench.testbed.Program;
import dev.heatsink.bench.testbed.Testbed;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command behind {@code scripts/bench sdk}. Each part has servers of its own. */
@Command(
    name = "sdk",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description = "Measures the Java SDK beside Lettuce, Jedis, Redisson and Caffeine.")
public final class SdkCommand implements Runnable {
  private static final String VERBS = "verbs";
  private static final List<String> PARTS = List.of("near", "add", "get", "loader", "salt", VERBS);

  @Option(names = "--only", split = ",", paramLabel = "PART", description = "The parts to run.")
  private List<String> parts = new ArrayList<>(PARTS);

  @Option(names = "--rounds", paramLabel = "N", description = "Measured rounds for each figure.")
  private int rounds = 5;

  @Option(
      names = "--verbs",
      paramLabel = "REGEX",
      description = "Time only the verbs whose names have this in them.")
  private Pattern verbs = Pattern.compile("");

  @Option(
      names = "--page",
      paramLabel = "FILE",
      description = "Replace the tables of this page, such as docs/benchmarks.md.")
  private @Nullable Path pageFile;

  @Override
  public void run() {
    if (!PARTS.containsAll(parts)) {
      throw new IllegalArgumentException("--only takes " + String.join(", ", PARTS));
    }
    if (rounds < 1) {
      throw new IllegalArgumentException("--rounds must be at least 1");
    }
    Program.require(Program.REDIS, Program.LAUNCHER);
    List<String> others = parts.stream().filter(part -> !part.equals(VERBS)).toList();
    Page othersPage = pageFile == null || others.isEmpty() ? null : new Page(pageFile, "sdk");
    Page verbsPage = pageFile == null || !parts.contains(VERBS) ? null : new Page(pageFile, VERBS);
    Results results = new Results();
    Report report = new Report();
    try {
      for (String part : others) {
        System.err.println("Measuring " + part);
        measure(part, results);
      }
      if (parts.contains(VERBS)) {
        measureVerbs(report);
      }
    } finally {
      System.out.print(results.markdown());
      report.print(System.out);
    }
    if (othersPage != null) {
      othersPage.write(Testbed.describeAlone(rounds), results.markdown());
    }
    if (verbsPage != null) {
      verbsPage.write(Testbed.describeAlone(rounds), report);
    }
  }

  private void measureVerbs(Report report) {
    System.err.println("Measuring " + VERBS);
    try (Origin origin = new Origin();
        Node node = new Node(origin);
        VerbTable table = new VerbTable(node.port())) {
      List<Verb> chosen =
          table.verbs().stream().filter(verb -> verbs.matcher(verb.name()).find()).toList();
      if (chosen.isEmpty()) {
        throw new IllegalArgumentException("no verb's name has '" + verbs + "' in it");
      }
      table.measure(chosen, rounds, report);
    }
  }

  private void measure(String part, Results results) {
    if (part.equals("salt")) {
      SaltSpread.measure(rounds, results);
      return;
    }
    try (Origin origin = new Origin();
        Node node = new Node(origin)) {
      Servers servers = new Servers(origin.port(), node.port());
      switch (part) {
        case "near" -> NearHits.measure(servers, rounds, results);
        case "add" -> Pipelined.adds(servers, rounds, results);
        case "get" -> Pipelined.gets(servers, rounds, results);
        default -> Stampede.measure(servers, rounds, results);
      }
    }
  }
}
