package dev.heatsink.cli;

import static dev.heatsink.core.link.Checks.require;

import dev.heatsink.limit.Limits;
import dev.heatsink.limit.Tenant;
import dev.heatsink.node.NodeSettings;
import dev.heatsink.steer.Mode;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A node's options for prefixes and users: their rollout modes, and their limits. */
final class TenantOptions {
  /** A name that holds an earlier entry's value, as those of "a=1s,b=2s" and "1s b=2s" do. */
  private static final Pattern RUN_ON =
      Pattern.compile("(?is)(.*=\\s*)?(\\d+[a-z]*|on|observe|bypass)[,;\\s].*");

  @Option(
      names = "--rollout",
      paramLabel = "[PREFIX=]MODE",
      description = {
        "on, observe (only detect hot keys) or bypass, whatever the tier is told (on).",
        "Repeat it for several prefixes; the longest match wins."
      })
  List<String> rollout = new ArrayList<>();

  @Option(
      names = "--limit-rate",
      paramLabel = "[TENANT=]N",
      description = {
        "Requests a second on this node, such as tenant:7:=5000 or @alice=5000 (none).",
        "A tenant is a prefix, or @ and a user. Repeat a limit for several."
      })
  List<String> rates = new ArrayList<>();

  @Option(
      names = "--limit-in-flight",
      paramLabel = "[TENANT=]N",
      description = "Requests that this node works on at once (none).")
  List<String> inFlight = new ArrayList<>();

  @Option(
      names = "--limit-copy-memory",
      paramLabel = "[TENANT=]SIZE",
      description = "A tenant's part of --copy-memory, such as tenant:7:=32mb (all of it).")
  List<String> copyMemory = new ArrayList<>();

  @Option(
      names = "--overload-delay",
      paramLabel = "TIME",
      description =
          "How long requests may queue before heavy tenants are refused, such as 1s (never).")
  @Nullable String overloadDelay;

  /** Throws {@link IllegalArgumentException} for a value that cannot work. */
  void applyTo(NodeSettings.Builder builder) {
    rollout.forEach(rule -> builder.rollout(name(rule), Mode.parse(value(rule))));
    Limits limits = Limits.DEFAULT;
    for (String rule : rates) {
      limits = limits.withRate(Tenant.parse(name(rule)), count(value(rule)));
    }
    for (String rule : inFlight) {
      limits = limits.withInFlight(Tenant.parse(name(rule)), count(value(rule)));
    }
    for (String rule : copyMemory) {
      limits = limits.withCopyMemory(Tenant.parse(name(rule)), Quantities.bytes(value(rule)));
    }
    if (overloadDelay != null) {
      limits = limits.withOverloadDelay(Quantities.duration(overloadDelay));
    }
    builder.limits(limits);
  }

  // A prefix may hold '=' and a value may not, so the last one parts them.
  static String name(String rule) {
    String name = rule.substring(0, Math.max(0, rule.lastIndexOf('=')));
    require(
        !RUN_ON.matcher(name).matches(),
        "this looks like several entries; repeat the option for each, or in YAML make a list");
    require(name.equals(name.strip()), "leave out the spaces around the name before '='");
    return name;
  }

  static String value(String rule) {
    return rule.substring(rule.lastIndexOf('=') + 1).strip();
  }

  private static long count(String text) {
    if (!text.matches("\\d{1,18}")) {
      throw new IllegalArgumentException("'" + text + "' is not a whole number of requests");
    }
    return Long.parseLong(text);
  }
}
