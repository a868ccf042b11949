package dev.heatsink.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The keys that a rule or a move is about, and who answers for them. */
final class KeysOption {
  @Spec(Spec.Target.MIXEE)
  @SuppressWarnings("NullAway.Init") // picocli sets it
  CommandSpec spec;

  @Parameters(paramLabel = "PREFIX", arity = "0..1", description = "What the keys begin with.")
  String prefix = "";

  @Option(
      names = "--from",
      paramLabel = "KEY",
      description = "Instead of a prefix: a range's first key.")
  String from = "";

  @Option(names = "--until", paramLabel = "KEY", description = "The first key beyond that range.")
  String until = "";

  @Option(
      names = "--owner",
      paramLabel = "NAME",
      description = "Who answers for the rule (your user name).")
  String owner = System.getProperty("user.name");

  /** Returns the parameters of a request: these, and then more. */
  String[] parameters(String... more) {
    if (prefix.isEmpty() == (from.isEmpty() && until.isEmpty())) {
      throw new ParameterException(
          spec.commandLine(), "give either a PREFIX, or a range with --from and --until");
    }
    List<String> all =
        new ArrayList<>(List.of("prefix", prefix, "from", from, "until", until, "owner", owner));
    all.addAll(List.of(more));
    return all.toArray(String[]::new);
  }
}
