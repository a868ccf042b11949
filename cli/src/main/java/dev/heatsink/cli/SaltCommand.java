package dev.heatsink.cli;

import io.vertx.core.json.JsonObject;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Salts a key ahead of its heat. */
@Command(
    name = "salt",
    description =
        "Spread the SDK's adds to a key over sub-keys, for 10 minutes or while it is hot.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class SaltCommand implements Runnable {
  @Parameters(paramLabel = "KEY", description = "A counter, a hash of counters, or a leaderboard.")
  String key;

  @Option(names = "--ways", paramLabel = "N", description = "From 2 to 64 (one for each primary).")
  int ways;

  @Mixin AdminClient admin = new AdminClient.ForKeys();
  @Mixin Output output = new Output();

  @Override
  public void run() {
    int given = admin.salt(key, ways);
    output.print(
        new JsonObject().put("key", key).put("ways", given),
        key + " is salted " + given + " ways.");
  }
}
