package dev.heatsink.cli;

import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.IParameterExceptionHandler;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Explains a wrong command line. picocli would quote stray arguments, and one may be a secret. */
final class Misuse implements IParameterExceptionHandler {
  @Override
  public int handleParseException(ParameterException misuse, String[] arguments) {
    CommandLine command = misuse.getCommandLine();
    String message =
        misuse instanceof UnmatchedArgumentException stray && !stray.getUnmatched().isEmpty()
            ? describe(stray.getUnmatched().getFirst(), command.getCommandSpec())
            : String.valueOf(misuse.getMessage())
                .replaceAll("(?s)//.*@", "//***@")
                .replaceAll("(?s) but found '.*'", "");
    command.getErr().println("heatsink: " + Output.printable(message));
    command.getErr().println("Try '" + command.getCommandSpec().qualifiedName() + " --help'.");
    return CommandLine.ExitCode.USAGE;
  }

  private static String describe(String stray, CommandSpec command) {
    if (stray.startsWith("-")) {
      List<String> options = List.copyOf(command.optionsMap().keySet());
      return unknown("option", stray.split("=", 2)[0], options);
    }
    if (!command.subcommands().isEmpty()) {
      return unknown("command", stray, List.copyOf(command.subcommands().keySet()));
    }
    return "there is an argument too many; put a value with spaces in quotes";
  }

  private static String unknown(String kind, String given, List<String> valid) {
    Nearest nearest = Nearest.to(given, valid);
    boolean isName = nearest.isTypo() || given.matches("--[a-z-]{1,32}");
    return "there is no %s; the nearest is '%s'"
        .formatted(isName ? kind + " '" + given + "'" : "such " + kind, nearest.name());
  }
}
