package dev.heatsink.cli;

import dev.heatsink.node.Rollback;
import io.vertx.core.json.JsonObject;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Ends one salt through a node, or all of them without one. */
@Command(
    name = "fold",
    description = "Put a salted key's adds back into it, and delete its sub-keys.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class FoldCommand implements Runnable {
  @Spec CommandSpec spec;

  @Parameters(paramLabel = "KEY", arity = "0..1", description = "The key to fold, through a node.")
  @Nullable String key;

  @Option(names = "--all", description = "Fold every key of --origin. This needs no node.")
  boolean all;

  @Option(names = "--origin", paramLabel = "URI", description = "As for 'heatsink node'.")
  @Nullable String origin;

  @Mixin OriginTlsOptions tls = new OriginTlsOptions();

  @Mixin AdminClient admin = new AdminClient.ForKeys();
  @Mixin Output output = new Output();

  @Override
  public void run() {
    if (key != null && !all && origin == null) {
      boolean wasSalted = admin.fold(key);
      output.print(
          new JsonObject().put("key", key).put("wasSalted", wasSalted),
          key + (wasSalted ? " is folded." : " was not salted."));
    } else if (key == null && all && origin != null) {
      int folded = foldAll(origin);
      output.print(new JsonObject().put("folded", folded), "Salted keys folded: " + folded);
    } else {
      throw new ParameterException(spec.commandLine(), "give either a KEY, or --all and --origin");
    }
  }

  private int foldAll(String uri) {
    try {
      return Rollback.foldAll(uri, tls.security().build());
    } catch (IllegalArgumentException malformed) {
      throw new ParameterException(spec.commandLine(), "--origin: " + malformed.getMessage());
    }
  }
}
