package dev.heatsink.cli;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * An option, seen as a key of the settings file and as a variable. All that sets one apart from
 * another is read off its declaration, so a new option needs nothing here.
 */
record Setting(OptionSpec option) {
  static final String VARIABLE_PREFIX = "HEATSINK_";

  private static final Pattern SECRET_LABEL = Pattern.compile("URI|TOKEN|PASSWORD|SECRET");

  /** One value, and the place that gave it, as an error names it. */
  record Value(Setting setting, String text, String place) {}

  /** A mistake in the settings. Its message holds no secret. */
  static final class Mistake extends RuntimeException {
    Mistake(String place, String problem) {
      super(place + ": " + problem);
    }
  }

  static List<Setting> allOf(CommandSpec command) {
    return command.options().stream()
        .filter(option -> !option.usageHelp() && !option.versionHelp())
        .map(Setting::new)
        .toList();
  }

  /** Spells a name as {@link #name} does: {@code adminPort} and {@code ADMIN_PORT} are alike. */
  static String normalize(String name) {
    return name.replaceAll("(?<=[a-z])(?=[A-Z])|_", "-").toLowerCase(Locale.ROOT);
  }

  static String variableOf(String name) {
    return VARIABLE_PREFIX + name.toUpperCase(Locale.ROOT).replace('-', '_');
  }

  String name() {
    return option.longestName().replaceFirst("^-+", "");
  }

  String variable() {
    return variableOf(name());
  }

  boolean isSecret() {
    return SECRET_LABEL.matcher(option.paramLabel()).find();
  }

  boolean isPath() {
    return option.paramLabel().equals("FILE");
  }

  boolean isFlag() {
    return option.typeInfo().isBoolean() && !isRepeatable();
  }

  boolean isRepeatable() {
    return option.isMultiValue();
  }

  /** Tells whether its values are pairs, as with {@code NAME=URI} or {@code [PREFIX=]TIME}. */
  boolean isMap() {
    return isRepeatable() && option.paramLabel().contains("=");
  }

  /** Writes one of a map's pairs as the option takes it. */
  String pair(String key, String value) {
    return key.isEmpty() && option.paramLabel().startsWith("[") ? value : key + "=" + value;
  }

  Value value(String text, String place) {
    return new Value(this, isFlag() ? truth(text, place) : text, place);
  }

  /** Reads a variable, or a secret's file, in which white space parts repeated values. */
  List<Value> values(String text, String place) {
    if (text.isBlank()) {
      throw new Mistake(place, "it is empty");
    }
    if (!isRepeatable()) {
      return List.of(value(text.strip(), place));
    }
    List<String> entries = List.of(text.strip().split("\\s+"));
    // Taken as it stands, a=1s,b=2s would be one entry for the prefix "a=1s,b".
    if (entries.stream().anyMatch(e -> e.matches(".*[,;].*") && e.split("://").length != 2)) {
      throw new Mistake(place, "put spaces between its entries, not commas or semicolons");
    }
    return entries.stream().map(entry -> value(entry, place)).toList();
  }

  private static String truth(String text, String place) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "on", "yes", "1" -> "true";
      case "false", "off", "no", "0" -> "false";
      default -> throw new Mistake(place, "it must be true or false");
    };
  }
}
