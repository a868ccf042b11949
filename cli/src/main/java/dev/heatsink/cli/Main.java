package dev.heatsink.cli;

import dev.heatsink.node.StartException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The {@code heatsink} command. It exits with 0, with 1 on a failure, and with 2 on misuse. */
@Command(
    name = "heatsink",
    description = "A cache tier in front of Redis that takes the heat of hot keys.",
    versionProvider = Version.class)
public final class Main {
  private static final int REPLACEMENT_CHARACTER = 0xfffd;
  private static final List<Class<?>> COMMANDS =
      List.of(
          NodeCommand.class,
          StatusCommand.class,
          TopCommand.class,
          ExplainCommand.class,
          DrainCommand.class,
          RolloutCommand.class,
          PinCommand.class,
          PinCommand.Unpin.class,
          SaltCommand.class,
          FoldCommand.class,
          RulesCommand.class,
          RuleCommand.class,
          MoveCommand.class,
          AnalyzeCommand.class,
          DoctorCommand.class,
          DemoCommand.class);

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  private Main() {}

  public static void main(String[] arguments) {
    if (isGarbled(List.of(arguments), System.getenv())) {
      System.err.println(
          "heatsink: an argument or a HEATSINK_ variable has bytes that the locale cannot read; set LC_ALL to one that can, such as C.UTF-8");
      System.exit(CommandLine.ExitCode.USAGE);
    }
    System.exit(commandLine(arguments.length == 0 ? "" : arguments[0]).execute(arguments));
  }

  /** An order with such a key or prefix would quietly concern other keys. */
  static boolean isGarbled(List<String> arguments, Map<String, String> environment) {
    Stream<String> settings =
        environment.entrySet().stream()
            .filter(variable -> variable.getKey().startsWith(Setting.VARIABLE_PREFIX))
            .map(Map.Entry::getValue);
    return Stream.concat(arguments.stream(), settings)
        .anyMatch(text -> text.indexOf(REPLACEMENT_CHARACTER) >= 0);
  }

  static CommandLine commandLine() {
    return commandLine("");
  }

  /** Loads only the command that is named, if one is: all take a tenth of a second. */
  private static CommandLine commandLine(String name) {
    List<Class<?>> named =
        COMMANDS.stream()
            .filter(type -> type.getAnnotation(Command.class).name().equals(name))
            .toList();
    CommandLine root = new CommandLine(new Main());
    // Only a command line of its own applies a command's model transformer.
    (named.isEmpty() ? COMMANDS : named).forEach(type -> root.addSubcommand(new CommandLine(type)));
    return root.setExpandAtFiles(false)
        .setUsageHelpWidth(100)
        .setParameterExceptionHandler(new Misuse())
        .setDefaultValueProvider(new Variables(System.getenv()))
        .setExecutionExceptionHandler((failure, command, _) -> {
          if (!(failure instanceof StartException || failure instanceof CommandFailure)) {
            throw failure;
          }
          command.getErr().println("heatsink: " + failure.getMessage());
          return CommandLine.ExitCode.SOFTWARE;
        });
  }
}
