package dev.heatsink.cli;

import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Has a node move keys, and follows it until that is done. The node goes on without it. */
@Command(
    name = "move",
    description = "Move a tenant's keys to another origin while they are in use.",
    footer =
        "The node goes on if this command is interrupted; --abort stops it. After a failure, run the same command again, on any node.",
    sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class MoveCommand implements Callable<Integer> {
  /** What to do; exactly one is given. */
  static final class Action {
    @Option(
        names = "--to",
        paramLabel = "NAME",
        description = "One of the nodes' origins, or 'default'.")
    @Nullable String to;

    @Option(names = "--back", description = "Return moved keys, with the writes made since.")
    boolean back;

    @Option(
        names = "--revert",
        description = "Return to the old keys as they are, and give up the writes made since.")
    boolean revert;

    @Option(names = "--finish", description = "Delete moved keys from their old origin.")
    boolean finish;

    @Option(names = "--abort", description = "Give up a move that has not flipped.")
    boolean abort;

    String name() {
      return back ? "back" : revert ? "revert" : finish ? "finish" : abort ? "abort" : "move";
    }
  }

  @Spec CommandSpec spec;
  @Mixin KeysOption keys = new KeysOption();

  @ArgGroup(multiplicity = "1")
  Action action;

  @Option(
      names = "--rate",
      paramLabel = "N",
      description =
          "The most keys a second to copy or delete (50000). It changes a running move too.")
  @Nullable Integer rate;

  @Option(
      names = "--force",
      description =
          "Go on although the origins' users differ, data may be lost, or the old keys cannot be deleted.")
  boolean force;

  @Mixin AdminClient admin = new AdminClient.ForKeys();
  @Mixin Output output = new Output();

  @Override
  public Integer call() throws InterruptedException {
    String to = action.to == null ? "" : action.to;
    JsonObject result =
        MoveProgress.follow(
            spec,
            admin,
            keys.parameters(
                "action",
                action.name(),
                "to",
                to,
                "rate",
                Objects.toString(rate, ""),
                "force",
                "" + force));
    List<String> lines = new ArrayList<>();
    if (action.finish) {
      lines.add("The old keys are deleted, and the move is over.");
    } else if (action.abort) {
      lines.add("The move is aborted. The keys stay where they were.");
    } else if (action.revert) {
      lines.add("The old keys are in charge again. --finish deletes the others.");
    } else if (result.getLong("verified") == 0) {
      lines.add(
          "The keys are in their new origin, and none had to be copied. --finish ends the move.");
    } else {
      lines.add(
          String.format(
              Locale.ROOT,
              "Moved. Keys copied and verified: %,d. Their requests waited about %,d ms.",
              result.getLong("verified"),
              result.getLong("pauseMillis")));
      lines.add("The origin that they left keeps its copies until you --finish.");
    }
    output.print(result, lines);
    return 0;
  }
}
