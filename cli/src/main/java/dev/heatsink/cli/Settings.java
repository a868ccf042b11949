package dev.heatsink.cli;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.heatsink.cli.Setting.Mistake;
import dev.heatsink.cli.Setting.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/**
 * Makes one set of settings of a command's options, the variables and the settings file. The first
 * of those that gives a setting gives all of it. What they give together is parsed as the options
 * of a fresh command, which therefore need not know where a value came from.
 */
final class Settings {
  static final String CONFIG = "--config";

  private Settings() {}

  /**
   * @param parsed the command, with the options that the user typed
   * @param build makes the result of a fresh command's options, or throws {@link
   *     IllegalArgumentException}. After a mistake it is called again, so it must change nothing.
   * @throws ParameterException with the place of the value that is wrong
   */
  static <C, R> R resolve(
      CommandSpec parsed,
      Map<String, String> environment,
      Supplier<C> fresh,
      Function<C, R> build) {
    try {
      return apply(gather(parsed, new Variables(environment)), v -> build.apply(fill(fresh, v)));
    } catch (Mistake mistake) {
      throw new ParameterException(parsed.commandLine(), mistake.getMessage());
    }
  }

  private static List<Value> gather(CommandSpec parsed, Variables variables) {
    List<Setting> settings = Setting.allOf(parsed);
    variables.checkNames(
        settings, warning -> parsed.commandLine().getErr().println("heatsink: " + warning));
    List<Value> values = new ArrayList<>();
    addBeneath(values, typed(parsed, settings), settings);
    addBeneath(values, variables.valuesOf(settings), settings);
    List<Setting> inFile = settings.stream().filter(setting -> !isConfig(setting)).toList();
    values.stream()
        .filter(value -> isConfig(value.setting()))
        .findFirst()
        .ifPresent(file -> addBeneath(values, SettingsFile.read(file.text(), inFile), settings));
    // The blame for a mistake must not depend on which source gave which value.
    values.sort(comparingInt(value -> settings.indexOf(value.setting())));
    return values;
  }

  private static boolean isConfig(Setting setting) {
    return setting.option().longestName().equals(CONFIG);
  }

  private static List<Value> typed(CommandSpec parsed, List<Setting> settings) {
    List<Value> values = new ArrayList<>();
    for (Setting setting : settings) {
      OptionSpec option = setting.option();
      if (parsed.commandLine().getParseResult().hasMatchedOption(option)) {
        List<String> texts =
            setting.isFlag()
                ? List.of(String.valueOf(option.<Boolean>getValue()))
                : option.originalStringValues();
        texts.forEach(text -> values.add(setting.value(text, option.longestName())));
      }
    }
    return values;
  }

  // A secret's file is opened only if its setting is still open: an overridden one may be missing.
  private static void addBeneath(List<Value> values, List<Value> source, List<Setting> settings) {
    Set<String> taken = values.stream().map(value -> value.setting().name()).collect(toSet());
    List<Value> open =
        source.stream()
            .filter(value -> !taken.contains(SecretFiles.withoutSuffix(value.setting().name())))
            .filter(value -> !taken.contains(value.setting().name()))
            .toList();
    values.addAll(SecretFiles.open(open, settings));
  }

  private static <C> C fill(Supplier<C> fresh, List<Value> values) {
    C command = fresh.get();
    new CommandLine(command)
        .setExpandAtFiles(false)
        .setAllowOptionsAsOptionParameters(true)
        .parseArgs(
            values.stream()
                .map(value -> value.setting().option().longestName() + "=" + value.text())
                .toArray(String[]::new));
    return command;
  }

  private static <R> R apply(List<Value> values, Function<List<Value>, R> build) {
    try {
      return build.apply(values);
    } catch (IllegalArgumentException | ParameterException refusal) {
      if (values.isEmpty()) {
        throw refusal;
      }
      String problem = String.valueOf(refusal.getMessage());
      List<Value> culprits = culprits(values, some -> causes(some, problem, build));
      String option = culprits.getFirst().setting().option().longestName();
      throw new Mistake(
          culprits.stream().map(Value::place).collect(joining(" and ")),
          problem
              .replaceFirst(
                  "^(Invalid value for option '" + option + "'[^:]*|" + option + "): ", "")
              .replaceFirst("is not an? (int|long)$", "is not a whole number"));
    }
  }

  /**
   * Finds the values that bring a problem about by trial, so that no check has to know places.
   * Files need each other, as a certificate does its key, so leaving one out proves nothing.
   */
  private static List<Value> culprits(List<Value> values, Predicate<List<Value>> causes) {
    List<Value> plain = values.stream().filter(value -> !value.setting().isPath()).toList();
    if (!plain.isEmpty() && causes.test(plain)) {
      return List.of(bisect(plain, causes));
    }
    List<Value> files =
        values.stream()
            .filter(value -> value.setting().isPath() && !causes.test(respelling(value, values)))
            .toList();
    return files.isEmpty() ? List.of(bisect(values, causes)) : files;
  }

  /**
   * Gives one file another name, which changes only a complaint about that file. PEM that stands in
   * place of a name is never quoted, so it loses the dashes by which it is known.
   */
  private static List<Value> respelling(Value file, List<Value> values) {
    String name = (file.text().startsWith("/") ? "/." : "./") + file.text().replace("-----", "");
    Value respelled = file.setting().value(name, file.place());
    return values.stream().map(value -> value.equals(file) ? respelled : value).toList();
  }

  private static Value bisect(List<Value> values, Predicate<List<Value>> causes) {
    int without = 0;
    int with = values.size();
    while (with - without > 1) {
      int middle = (without + with) / 2;
      if (causes.test(values.subList(0, middle))) {
        with = middle;
      } else {
        without = middle;
      }
    }
    return values.get(with - 1);
  }

  @SuppressWarnings("ReturnValueIgnored") // only a refusal matters
  private static boolean causes(
      List<Value> values, String problem, Function<List<Value>, ?> build) {
    try {
      build.apply(values);
      return false;
    } catch (IllegalArgumentException | ParameterException refusal) {
      return problem.equals(refusal.getMessage());
    }
  }
}
