package dev.heatsink.cli;

import dev.heatsink.cli.Setting.Mistake;
import dev.heatsink.cli.Setting.Value;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Gives each secret setting a twin, NAME-file, which names a file that holds its value. */
final class SecretFiles implements IModelTransformer {
  private static final String SUFFIX = "-file";

  @Override
  public CommandSpec transform(CommandSpec command) {
    Setting.allOf(command).stream()
        .filter(Setting::isSecret)
        .map(secret -> twinOf(secret).option())
        .filter(twin -> command.findOption(twin.longestName()) == null)
        .forEach(command::addOption);
    return command;
  }

  static Setting twinOf(Setting secret) {
    String name = secret.option().longestName();
    return new Setting(
        OptionSpec.builder(name + SUFFIX)
            .type(String.class)
            .paramLabel("FILE")
            .description("Read " + name + " from a file, out of sight of other users.")
            .build());
  }

  /** Returns the name of the secret, given that of its twin. */
  static String withoutSuffix(String name) {
    return name.replaceFirst(SUFFIX + "$", "");
  }

  /** Replaces each twin among the values of one source by what its file holds. */
  static List<Value> open(List<Value> source, List<Setting> settings) {
    List<Value> opened = new ArrayList<>(source);
    for (Setting secret : settings.stream().filter(Setting::isSecret).toList()) {
      for (Value twin : source) {
        if (twin.setting().name().equals(secret.name() + SUFFIX)) {
          if (source.stream().anyMatch(value -> value.setting().equals(secret))) {
            throw new Mistake(twin.place(), secret.name() + " is set too; keep one of the two");
          }
          opened.remove(twin);
          opened.addAll(read(secret, twin));
        }
      }
    }
    return opened;
  }

  private static List<Value> read(Setting secret, Value twin) {
    String text = SmallFile.read(twin.text(), twin.place());
    if (!secret.isRepeatable() && text.strip().lines().count() > 1) {
      throw new Mistake(twin.place(), "the file must hold one line, with the value alone");
    }
    return secret.values(text, twin.place());
  }
}
