package dev.heatsink.cli;

import io.vertx.core.json.JsonObject;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Asks a node to drain, and waits until it has left the tier. */
@Command(name = "drain", description = "Move a node's slots and clients away, and let it exit.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class DrainCommand implements Callable<Integer> {
  private static final long MAX_WAIT_SECONDS = 30;
  private static final long POLL_MILLIS = 200;

  @Spec CommandSpec spec;

  @Parameters(
      paramLabel = "NODE",
      description = "Its address, or the start of its id, as 'heatsink status' shows them.")
  String node;

  @Mixin AdminClient admin = new AdminClient();
  @Mixin Output output = new Output();

  @Override
  public Integer call() throws InterruptedException {
    JsonObject target = admin.drain(node);
    String address = Output.printable(target.getString("address"));
    if (!output.json) {
      spec.commandLine().getOut().println("Draining " + address + "...");
    }
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(MAX_WAIT_SECONDS);
    while (isStillDraining(target)) {
      if (System.nanoTime() > deadline) {
        throw new CommandFailure(
            address + " is still in the tier after " + MAX_WAIT_SECONDS + " s; see its log");
      }
      TimeUnit.MILLISECONDS.sleep(POLL_MILLIS);
    }
    output.print(
        new JsonObject().put("id", target.getString("id")).put("address", address),
        address + " has left the tier.");
    return 0;
  }

  // A node that is listed and not draining is its successor, which a supervisor has started.
  private boolean isStillDraining(JsonObject target) {
    try {
      return TierText.rows(admin.ring(), "nodes").stream()
          .filter(listed -> listed.getString("id").equals(target.getString("id")))
          .anyMatch(listed -> listed.getBoolean("draining"));
    } catch (CommandFailure gone) {
      if (target.getBoolean("self")) {
        return false;
      }
      throw gone;
    }
  }
}
