package dev.heatsink.cli;

import dev.heatsink.cli.Setting.Mistake;
import dev.heatsink.cli.Setting.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IDefaultValueProvider;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** The {@code HEATSINK_*} variables: a node's settings, and how the other commands reach a node. */
final class Variables implements IDefaultValueProvider {
  private static final Set<String> FOR_OTHER_COMMANDS =
      Set.of("HEATSINK_ADMIN", "HEATSINK_ADMIN_TOKEN");

  // Kubernetes describes each Service in variables named after it, HEATSINK_PORT among them.
  private static final Pattern SERVICE_NAME =
      Pattern.compile(".*_(SERVICE_(HOST|PORT.*)|PORT_\\d+_(TCP|UDP|SCTP).*)");
  private static final Pattern SERVICE_ADDRESS = Pattern.compile("(tcp|udp|sctp)://.*");

  private final Map<String, String> environment;

  Variables(Map<String, String> environment) {
    this.environment = environment;
  }

  List<Value> valuesOf(List<Setting> settings) {
    List<Value> values = new ArrayList<>();
    for (Setting setting : settings) {
      String name = setting.variable();
      String text = environment.get(name);
      // An empty secret is a lookup that failed: no reason to fall back on the embedded origin.
      if (text != null && !describesService(name) && (!text.isBlank() || setting.isSecret())) {
        values.addAll(setting.values(text, name));
      }
    }
    return values;
  }

  /** Refuses a misspelt setting. Other strangers may be an application's, so they only warn. */
  void checkNames(List<Setting> settings, Consumer<String> warn) {
    List<String> valid = settings.stream().map(Setting::variable).toList();
    int prefix = Setting.VARIABLE_PREFIX.length();
    for (String name : new TreeSet<>(environment.keySet())) {
      if (name.startsWith(Setting.VARIABLE_PREFIX)
          && !valid.contains(name)
          && !FOR_OTHER_COMMANDS.contains(name)
          && !describesService(name)) {
        Nearest nearest =
            Nearest.to(
                Setting.normalize(name.substring(prefix)),
                settings.stream().map(Setting::name).toList());
        String meant = Setting.variableOf(nearest.name());
        if (nearest.isTypo()) {
          throw new Mistake(name, "there is no such setting; the nearest is " + meant);
        }
        warn.accept(name + " is no setting, and is ignored; the nearest is " + meant);
      }
    }
  }

  @Override
  public @Nullable String defaultValue(ArgSpec argument) {
    if (!(argument instanceof OptionSpec option)
        || option.command().userObject() instanceof NodeCommand) {
      return null;
    }
    Setting setting = new Setting(option);
    // Only doctor takes HEATSINK_ORIGIN: the demo would write to the production origin in it.
    boolean needsOrigin =
        option.command().name().equals("doctor") && setting.name().startsWith("origin");
    if (!needsOrigin && !FOR_OTHER_COMMANDS.contains(setting.variable())) {
      return null;
    }
    List<Setting> forms =
        setting.isSecret() ? List.of(setting, SecretFiles.twinOf(setting)) : List.of(setting);
    try {
      return SecretFiles.open(valuesOf(forms), forms).stream()
          .map(value -> value.text().replace("$", "$$")) // or picocli would expand ${...}
          .findFirst()
          .orElse(null);
    } catch (Mistake mistake) {
      throw new ParameterException(option.command().commandLine(), mistake.getMessage());
    }
  }

  private boolean describesService(String name) {
    return SERVICE_NAME.matcher(name).matches()
        || (name.endsWith("_PORT") && SERVICE_ADDRESS.matcher(environment.get(name)).matches());
  }
}
