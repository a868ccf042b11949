package dev.heatsink.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Salts a key ahead of its heat. */
@Command(
    name = "salt",
    description =
        "Spread the SDK's adds to a key over sub-keys, for 10 minutes or while it is hot.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class SaltCommand implements Runnable {
  @Spec CommandSpec spec;

  @Parameters(paramLabel = "KEY", description = "A counter, a hash of counters, or a leaderboard.")
  String key;

  @Option(names = "--ways", paramLabel = "N", description = "From 2 to 64 (one for each primary).")
  int ways;

  @Mixin AdminClient admin = new AdminClient();

  @Override
  public void run() {
    int given = admin.salt(key, ways);
    spec.commandLine()
        .getOut()
        .printf("%s is salted %d ways.%n", AdminClient.printable(key), given);
  }
}
