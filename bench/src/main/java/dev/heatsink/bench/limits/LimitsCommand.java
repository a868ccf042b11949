package dev.heatsink.bench.limits;

import dev.heatsink.bench.testbed.Program;
import dev.heatsink.core.link.Failures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code scripts/bench limits}: runs each trial on a new node, and exits with 1 if any fails. */
@Command(
    name = "limits",
    description = "Pushes a node with capped memory to each of its limits.",
    mixinStandardHelpOptions = true)
public final class LimitsCommand implements Callable<Integer> {
  @Parameters(paramLabel = "NAME", description = "Run only these: ${COMPLETION-CANDIDATES}.")
  private List<Trial> trials = new ArrayList<>();

  @Override
  public Integer call() {
    Program.require(Program.REDIS);
    System.out.println("| Trial | Heap | Time | Result | Finding |\n|---|--:|--:|---|---|");
    boolean allPassed = true;
    for (Trial trial : trials.isEmpty() ? List.of(Trial.values()) : trials) {
      allPassed &= passes(trial);
    }
    return allPassed ? 0 : 1;
  }

  private static boolean passes(Trial trial) {
    long start = System.nanoTime();
    try (Lab lab = Lab.full(trial)) {
      print(trial, start, "passed", trial.runIn(lab));
      return true;
    } catch (RuntimeException failure) {
      print(trial, start, "FAILED", Failures.unwrap(failure).toString());
      return false;
    }
  }

  private static void print(Trial trial, long start, String result, String finding) {
    long seconds = Duration.ofNanos(System.nanoTime() - start).toSeconds();
    System.out.printf(
        "| %s | %d MiB | %d s | %s | %s |%n", trial, trial.heapMebibytes, seconds, result, finding);
  }
}
