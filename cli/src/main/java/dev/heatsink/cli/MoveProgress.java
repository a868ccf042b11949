package dev.heatsink.cli;

import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Model.CommandSpec;

/** Follows an order to move keys, which the node carries out by itself. */
final class MoveProgress {
  private static final long POLL_MILLIS = 100;

  private MoveProgress() {}

  /** Gives an order, shows its progress, and returns how it ended. */
  static JsonObject follow(CommandSpec spec, AdminClient admin, String... order)
      throws InterruptedException {
    String id = admin.post("/api/move", "attempt", order).getString("attempt");
    PrintWriter err = spec.commandLine().getErr();
    try (ProgressBar bar = new ProgressBar(err)) {
      int notesShown = 0;
      while (true) {
        JsonObject attempt = attempt(admin, id);
        for (JsonArray notes = attempt.getJsonArray("notes");
            notesShown < notes.size();
            notesShown++) {
          bar.clear();
          err.println(Output.printable(notes.getString(notesShown)));
        }
        if (attempt.getString("failure") != null) {
          throw new CommandFailure(attempt.getString("failure"));
        }
        if (attempt.getBoolean("over")) {
          return attempt;
        }
        bar.show(attempt.getDouble("done"), describe(attempt));
        TimeUnit.MILLISECONDS.sleep(POLL_MILLIS);
      }
    }
  }

  static String describe(JsonObject move) {
    return String.format(
        Locale.ROOT,
        "%s: %,d keys copied, %,d verified, %,d behind",
        move.getString("step"),
        move.getLong("copied"),
        move.getLong("verified"),
        move.getLong("lag"));
  }

  private static JsonObject attempt(AdminClient admin, String id) {
    String advice =
        "; 'heatsink rules' on any node shows how the move stands, and this command resumes it";
    JsonObject attempt;
    try {
      attempt = admin.get("/api/rules", "rules").getJsonObject("attempt");
    } catch (CommandFailure gone) {
      throw new CommandFailure(gone.getMessage() + advice);
    }
    if (attempt == null || !attempt.getString("id").equals(id)) {
      throw new CommandFailure("the node has restarted, or has taken another order" + advice);
    }
    return attempt;
  }
}
