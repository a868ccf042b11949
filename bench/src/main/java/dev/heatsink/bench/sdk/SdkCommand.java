package dev.heatsink.bench.sdk;

import dev.heatsink.bench.testbed.Node;
import dev.heatsink.bench.testbed.Origin;
import dev.heatsink.bench.testbed.Program;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command behind {@code scripts/bench sdk}. Each part has servers of its own. */
@Command(
    name = "sdk",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description = "Measures the Java SDK beside Lettuce, Jedis, Redisson and Caffeine.")
public final class SdkCommand implements Runnable {
  private static final List<String> PARTS = List.of("near", "add", "get", "loader", "salt");

  @Option(names = "--only", split = ",", paramLabel = "PART", description = "The parts to run.")
  private List<String> parts = new ArrayList<>(PARTS);

  @Option(names = "--rounds", paramLabel = "N", description = "Measured rounds for each figure.")
  private int rounds = 5;

  @Override
  public void run() {
    if (!PARTS.containsAll(parts)) {
      throw new IllegalArgumentException("--only takes " + String.join(", ", PARTS));
    }
    if (rounds < 1) {
      throw new IllegalArgumentException("--rounds must be at least 1");
    }
    Program.require(Program.REDIS, Program.LAUNCHER);
    Results results = new Results();
    try {
      for (String part : parts) {
        System.err.println("Measuring " + part);
        measure(part, results);
      }
    } finally {
      results.print(System.out);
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
