package dev.heatsink.cli;

import dev.heatsink.steer.Mode;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Lists the overrides, or sets the mode of a prefix. */
@Command(
    name = "rollout",
    description = "List the modes and pins, or set a prefix's mode for a day or '--for forever'.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class RolloutCommand implements Runnable {
  @Spec CommandSpec spec;

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "PREFIX",
      description = "How the keys begin, or '' for all. The longest match wins.")
  @Nullable String prefix;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "MODE",
      description = "on, observe (only detect hot keys) or bypass (not even that).")
  @Nullable String mode;

  @Option(
      names = "--this-node",
      description = "Tell only the node in --admin. That needs no origin, and beats the tier.")
  boolean thisNode;

  @Mixin OverrideOptions override = new OverrideOptions();
  @Mixin AdminClient admin = new AdminClient.ForKeys();
  @Mixin Output output = new Output();

  @Override
  public void run() {
    if (prefix == null && !override.clear && override.life == null) {
      list();
    } else if (prefix != null && mode != null && !override.clear) {
      set(prefix, parse(mode));
    } else if (prefix != null && mode == null && override.clear) {
      JsonObject result = order("cleared", prefix, "");
      output.print(result, "The override for " + keysOf(prefix) + " is cleared " + where() + ".");
    } else {
      throw new ParameterException(
          spec.commandLine(), "give a PREFIX ('' for all keys), and either a MODE or --clear");
    }
  }

  private void set(String start, Mode wanted) {
    JsonObject result = order("mode", start, wanted.toString());
    output.print(
        result,
        "The mode of %s is %s %s, until %s."
            .formatted(keysOf(start), wanted, where(), OverrideOptions.endOf(result)));
  }

  private JsonObject order(String expectedField, String start, String wanted) {
    return admin.post(
        "/api/rollout",
        expectedField,
        override.after("prefix", start, "mode", wanted, "here", Boolean.toString(thisNode)));
  }

  private void list() {
    JsonObject steering = admin.get("/api/steering", "rollout");
    List<List<String>> rows =
        Stream.of("rollout", "pins")
            .flatMap(field -> steering.getJsonArray(field).stream())
            .map(entry -> row((JsonObject) entry))
            .toList();
    List<String> lines =
        new ArrayList<>(
            rows.isEmpty()
                ? List.of("There is no override: Heatsink is on for all keys.")
                : Table.lines(List.of("KEYS", "ORDER", "FOR", "SET BY", "UNTIL"), rows.stream()));
    String problem = steering.getString("problem");
    if (problem != null) {
      lines.add("This node may not know the tier's latest orders: " + problem);
    }
    output.print(steering, lines);
  }

  private static List<String> row(JsonObject order) {
    boolean isPin = order.containsKey("key");
    return List.of(
        isPin ? order.getString("key") : order.getString("prefix") + "*",
        order.getString("mode", order.getBoolean("pinned", false) ? "pin" : "unpin"),
        "node".equals(order.getString("source")) ? "this node" : "the tier",
        order.getString("setBy"),
        OverrideOptions.endOf(order));
  }

  private Mode parse(String text) {
    try {
      return Mode.parse(text);
    } catch (IllegalArgumentException invalid) {
      throw new ParameterException(spec.commandLine(), invalid.getMessage());
    }
  }

  private String where() {
    return thisNode ? "on this node" : "in the tier";
  }

  private static String keysOf(String start) {
    return start.isEmpty() ? "all keys" : start + "*";
  }
}
