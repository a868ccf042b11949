package dev.heatsink.cli;

import io.vertx.core.json.JsonObject;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Changes one rule in a way that takes no existing key from its origin. */
@Command(
    name = "rule",
    description = "Give keys nodes of their own, or an origin before they exist.",
    sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class RuleCommand implements Callable<Integer> {
  /** What to change; exactly one is given. */
  static final class Change {
    @Option(
        names = "--to",
        paramLabel = "NAME",
        description = "The origin for keys that do not exist yet.")
    @Nullable String to;

    @Option(
        names = "--group",
        paramLabel = "TIER",
        description = "The tier whose nodes serve them; '' for any.")
    String group = "";

    @Option(names = "--remove", description = "Remove the rule.")
    boolean remove;
  }

  @Spec CommandSpec spec;
  @Mixin KeysOption keys = new KeysOption();

  @ArgGroup(multiplicity = "1")
  Change change;

  @Option(names = "--force", description = "With --to: go on although the origins' users differ.")
  boolean force;

  @Mixin AdminClient admin = new AdminClient.ForKeys();
  @Mixin Output output = new Output();

  @Override
  public Integer call() throws InterruptedException {
    String to = change.to;
    JsonObject result =
        to == null
            ? admin.post(
                "/api/rule",
                "version",
                keys.parameters("group", change.group, "remove", "" + change.remove))
            : MoveProgress.follow(
                spec, admin, keys.parameters("action", "assign", "to", to, "force", "" + force));
    output.print(result, change.remove ? "The rule is removed." : "The rule is set.");
    return 0;
  }
}
