package dev.heatsink.bench.ring;

import dev.heatsink.bench.ring.Simulation.Clients;
import dev.heatsink.tier.placement.Member;
import dev.heatsink.tier.placement.SlotTable;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Prints Markdown tables of how evenly slots and load are placed, and at what cost. */
@Command(
    name = "ring",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description = "Runs the ring and the balancer on simulated nodes.")
public final class RingCommand implements Runnable {
  private static final int MAX_NODES = 1000;

  @Spec private @Nullable CommandSpec spec;

  @Option(names = "--nodes", split = ",", description = "Sizes of the tier to balance.")
  private int[] sizes = {3, 5, 10, 30, 100, 300, 1000};

  @Option(names = "--seeds", description = "Runs for each row.")
  private int seeds = 3;

  @Option(names = "--first-seed", description = "The seed of the first run; the others count up.")
  private int firstSeed = 1;

  @Override
  public void run() {
    if (seeds < 1 || Arrays.stream(sizes).anyMatch(nodes -> nodes < 2 || nodes > MAX_NODES)) {
      throw new IllegalArgumentException("--seeds must be positive, and --nodes from 2 to 1000");
    }
    printSlots();
    List<List<Trial>> capped =
        printLoad("No key above a share, clients use only owners", true, Clients.USE_THE_OWNER);
    printLoad("No key above a share, clients use helpers", true, Clients.USE_ALL_SERVERS);
    printLoad("The hottest key at 19%, clients use helpers", false, Clients.USE_ALL_SERVERS);
    printCosts(capped);
  }

  private void printSlots() {
    List<Double> ring = new ArrayList<>();
    List<Double> plain = new ArrayList<>();
    for (long seed : seeds().toArray()) {
      List<Member> all = Placements.members(100, new SplittableRandom(seed));
      SlotTable table = SlotTable.EMPTY;
      for (int nodes = 3; nodes <= all.size(); nodes++) {
        List<Member> members = all.subList(0, nodes);
        table = Placements.settle(table, members);
        ring.add(Placements.mostOverMean(Placements.owners(table), nodes));
        plain.add(Placements.mostOverMean(Placements.byVirtualNodesAlone(members), nodes));
      }
    }
    double most = max(ring, ratio -> ratio);
    double moved = fourToFive(RingCommand::byJoining);
    heading("Slots", "Measure", "Ring", "Target", "Result", "For comparison");
    row(
        "| Most slots on one node ÷ mean, 3 to 100 nodes | %.3f | at most 1.02 | %s |"
            + " 128 virtual nodes alone: %.2f on average, %.2f at worst |",
        most, verdict(most <= 1.02), mean(plain, ratio -> ratio), max(plain, ratio -> ratio));
    row(
        "| Slots moved going from 4 to 5 nodes | %.1f%% | at most 21%% | %s |"
            + " hash mod N: %.1f%%; 128 virtual nodes alone: %.1f%% |",
        moved,
        verdict(moved <= 21),
        fourToFive(Placements::byHashModN),
        fourToFive(Placements::byVirtualNodesAlone));
  }

  private static List<String> byJoining(List<Member> members) {
    SlotTable table = SlotTable.EMPTY;
    for (int nodes = 1; nodes <= members.size(); nodes++) {
      table = Placements.settle(table, members.subList(0, nodes));
    }
    return Placements.owners(table);
  }

  private double fourToFive(Function<List<Member>, List<String>> placement) {
    return max(
        seeds().boxed().toList(),
        seed -> {
          List<Member> five = Placements.members(5, new SplittableRandom(seed));
          return Placements.percentMoved(
              placement.apply(five.subList(0, 4))::get, placement.apply(five)::get);
        });
  }

  /** Returns the trials of each size. */
  private List<List<Trial>> printLoad(String title, boolean capped, Clients clients) {
    heading(
        title,
        "Nodes",
        "Runs that met both targets",
        "Busiest ÷ mean, unbalanced",
        "From 10 s on",
        "Down to 1.1 in",
        "Slots moved by a shift",
        "Moved a minute once steady");
    List<List<Trial>> all = new ArrayList<>();
    for (int nodes : sizes) {
      Demand demand = new Demand(capped ? 1.0 / nodes : 1);
      List<Trial> trials =
          seeds().parallel().mapToObj(seed -> Trial.run(nodes, demand, clients, seed)).toList();
      // Hot keys can share a slot, and no table divides a slot for clients that use only its owner.
      Predicate<Trial> indivisible =
          trial -> clients == Clients.USE_THE_OWNER && trial.hottestSlot() > Trial.BALANCED;
      printWorst("%,d", nodes, trials.stream().filter(indivisible.negate()).toList());
      printWorst(
          "%,d, a slot above 1.1 shares", nodes, trials.stream().filter(indivisible).toList());
      all.add(trials);
    }
    return all;
  }

  private void printWorst(String label, int nodes, List<Trial> trials) {
    if (!trials.isEmpty()) {
      row(
          "| " + label + " | %d of %d | %.2f | %.3f | %s | %.1f%% | %.2f%% |",
          nodes,
          trials.stream().filter(Trial::meetsTargets).count(),
          trials.size(),
          max(trials, trial -> trial.start().first()),
          max(trials, Trial::busiestOnceDue),
          seconds(max(trials, trial -> Math.max(trial.start().seconds(), trial.shift().seconds()))),
          max(trials, trial -> trial.shift().percentMoved()),
          max(trials, Trial::steadyPercent));
    }
  }

  private LongStream seeds() {
    return LongStream.range(firstSeed, (long) firstSeed + seeds);
  }

  private void printCosts(List<List<Trial>> bySize) {
    heading("Costs", "Nodes", "Table, kB", "All reports, kB", "Leader's CPU a tick, ms", "At most");
    for (List<Trial> trials : bySize) {
      List<Simulation> runs = trials.stream().map(Trial::simulation).toList();
      row(
          "| %,d | %.1f | %.1f | %.1f | %.0f |",
          runs.getFirst().table().members().size(),
          max(runs, run -> run.table().encode().length / 1e3),
          max(runs, run -> run.reportBytes() / 1e3),
          mean(runs, run -> run.leaderNanos().getAverage() / 1e6),
          max(runs, run -> run.leaderNanos().getMax() / 1e6));
    }
  }

  private static <T> double max(List<T> items, ToDoubleFunction<T> figure) {
    return items.stream().mapToDouble(figure).max().orElseThrow();
  }

  private static <T> double mean(List<T> items, ToDoubleFunction<T> figure) {
    return items.stream().mapToDouble(figure).average().orElseThrow();
  }

  private static String seconds(double seconds) {
    return Double.isFinite(seconds) ? seconds + " s" : "over 20 s";
  }

  private static String verdict(boolean met) {
    return met ? "met" : "**missed**";
  }

  private void heading(String title, String... columns) {
    row(
        "%n### %s%n%n| %s |%n|%s",
        title, String.join(" | ", columns), "---|".repeat(columns.length));
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void row(String format, Object... cells) {
    PrintWriter out = Objects.requireNonNull(spec).commandLine().getOut();
    out.println(String.format(Locale.ROOT, format, cells));
    out.flush();
  }
}
