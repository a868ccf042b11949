package dev.heatsink.cli;

import dev.heatsink.node.StartException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code heatsink} command. It exits with 0, with 1 on a failure, and with 2 on misuse. */
@Command(
    name = "heatsink",
    description = "A cache tier in front of Redis that takes the heat of hot keys.",
    subcommands = {
      NodeCommand.class,
      StatusCommand.class,
      DrainCommand.class,
      RolloutCommand.class,
      PinCommand.class,
      PinCommand.Unpin.class,
      SaltCommand.class,
      FoldCommand.class,
      DemoCommand.class
    })
public final class Main {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private Main() {}

  public static void main(String[] arguments) {
    System.exit(commandLine().execute(arguments));
  }

  static CommandLine commandLine() {
    return new CommandLine(new Main())
        .setExpandAtFiles(false)
        .setUsageHelpWidth(100)
        .setParameterExceptionHandler((misuse, arguments) -> explain(misuse))
        .setExecutionExceptionHandler(
            (failure, command, parsed) -> {
              if (!(failure instanceof StartException || failure instanceof AdminClient.Failure)) {
                throw failure;
              }
              command.getErr().println("heatsink: " + failure.getMessage());
              return CommandLine.ExitCode.SOFTWARE;
            });
  }

  private static int explain(ParameterException misuse) {
    CommandLine command = misuse.getCommandLine();
    // picocli quotes stray arguments, and one may be a URI with a password.
    String message = String.valueOf(misuse.getMessage()).replaceAll("//\\S*@", "//***@");
    command.getErr().println("heatsink: " + message);
    UnmatchedArgumentException.printSuggestions(misuse, command.getErr());
    command.getErr().println("Try '" + command.getCommandSpec().qualifiedName() + " --help'.");
    return CommandLine.ExitCode.USAGE;
  }
}
