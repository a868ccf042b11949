package dev.heatsink.cli;

import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What all overrides have: an end, an author, and a way to take them back. */
final class OverrideOptions {
  static final String FOREVER = "forever";

  @Spec(Spec.Target.MIXEE)
  @SuppressWarnings("NullAway.Init") // picocli sets it
  CommandSpec spec;

  @Option(names = "--for", paramLabel = "TIME", description = "How long it lasts, such as 30m.")
  @Nullable String life;

  @Option(names = "--by", paramLabel = "NAME", description = "Who sets it (your user name).")
  String by = System.getProperty("user.name");

  @Option(names = "--clear", description = "Take the override back.")
  boolean clear;

  /** Returns these parameters of an order, followed by those that the options give. */
  String[] after(String... parameters) {
    Stream<String> own = Stream.of("for", millis(), "by", by, "clear", Boolean.toString(clear));
    return Stream.concat(Stream.of(parameters), own).toArray(String[]::new);
  }

  /** Returns when an override ends, in words that follow "until". */
  static String endOf(JsonObject override) {
    Long end = override.getLong("expiresAt");
    return end == null
        ? "further notice"
        : Instant.ofEpochMilli(end).truncatedTo(ChronoUnit.SECONDS).toString();
  }

  private String millis() {
    if (life == null || life.equals(FOREVER)) {
      return life == null ? "" : life;
    }
    try {
      return Long.toString(Quantities.duration(life).toMillis());
    } catch (IllegalArgumentException invalid) {
      throw new ParameterException(spec.commandLine(), "--for: " + invalid.getMessage());
    }
  }
}
