package dev.heatsink.cli;

import io.vertx.core.json.JsonObject;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Shows {@code /api/tier}, once a second on a terminal and otherwise once. */
@Command(
    name = "top",
    description = {
      "Show the hottest keys, prefixes and users of the whole tier, who sends them, and what is"
          + " done about it.",
      "On a terminal it refreshes every second until Ctrl-C. Elsewhere, or with --json, it prints"
          + " once."
    },
    exitCodeListHeading = "Exit codes:%n",
    exitCodeList = {"0:Done.", "1:The node did not answer.", "2:A wrong option."})
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class TopCommand implements Callable<Integer> {
  private static final String CLEAR_SCREEN = "\033[H\033[J";

  @Spec CommandSpec spec;

  @Option(names = "--once", description = "Print once, also on a terminal.")
  boolean once;

  @Option(names = "--count", paramLabel = "N", description = "Print N times, a second apart.")
  @Nullable Integer count;

  @Option(names = "--keys", paramLabel = "N", description = "List up to N keys, from 1 to 50 (8).")
  int keys = 8;

  @Mixin Output output = new Output();
  @Mixin AdminClient admin = new AdminClient();

  @Override
  public Integer call() throws InterruptedException {
    check(count == null || count > 0, "--count must be at least 1");
    check(count == null || !once, "give --once or --count, not both");
    check(keys >= 1 && keys <= 50, "--keys must be from 1 to 50");
    boolean live = !once && !output.json && spec.commandLine().getColorScheme().ansi().enabled();
    long times = count != null ? count : live ? Long.MAX_VALUE : 1;
    PrintWriter out = spec.commandLine().getOut();
    for (long shown = 0; shown < times && !out.checkError(); shown++) {
      if (shown > 0) {
        TimeUnit.SECONDS.sleep(1);
      }
      show(out, live, shown == 0);
    }
    return 0;
  }

  // A live view outlasts a restart of its node, but a wrong --admin ends it at once.
  private void show(PrintWriter out, boolean live, boolean first) {
    JsonObject tier = new JsonObject();
    List<String> lines;
    try {
      tier = admin.get("/api/tier", "hotKeys");
      lines = TopScreen.lines(tier, keys);
    } catch (CommandFailure failure) {
      if (first || !live) {
        throw failure;
      }
      lines = List.of("Trying again: " + failure.getMessage());
    }
    if (live) {
      out.print(CLEAR_SCREEN);
    } else if (!first && !output.json) {
      out.println();
    }
    output.print(tier, lines);
  }

  private void check(boolean valid, String problem) {
    if (!valid) {
      throw new ParameterException(spec.commandLine(), problem);
    }
  }
}
