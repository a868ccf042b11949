package dev.heatsink.cli;

import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Decides for a while whether a key is pinned, whatever its heat. */
@Command(
    name = "pin",
    description = "Have every node copy a key at its first read and keep it, for an hour.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
class PinCommand implements Runnable {
  /** The opposite order. The two differ only in their names. */
  @Command(name = "unpin", description = "Keep every node from pinning a key, for an hour.")
  static final class Unpin extends PinCommand {}

  @Spec CommandSpec spec;

  @Parameters(paramLabel = "KEY", description = "The key, in any database.")
  String key;

  @Mixin OverrideOptions override = new OverrideOptions();
  @Mixin AdminClient admin = new AdminClient.ForKeys();
  @Mixin Output output = new Output();

  @Override
  public void run() {
    if (OverrideOptions.FOREVER.equals(override.life)) {
      throw new ParameterException(spec.commandLine(), "--for: an override on a key must expire");
    }
    String path = "/api/" + spec.name();
    JsonObject result =
        admin.post(path, override.clear ? "cleared" : "pinned", override.after("key", key));
    output.print(
        result, override.clear ? List.of(key + " is treated by its heat again.") : words(result));
  }

  private List<String> words(JsonObject result) {
    boolean pinned = result.getBoolean("pinned");
    List<String> lines = new ArrayList<>();
    lines.add(
        "%s is %s until %s."
            .formatted(key, pinned ? "pinned" : "unpinned", OverrideOptions.endOf(result)));
    String mode = result.getString("mode");
    if (pinned && !mode.equals("on")) {
      lines.add("It is not copied while its mode is " + mode + "; see 'heatsink rollout'.");
    }
    return lines;
  }
}
