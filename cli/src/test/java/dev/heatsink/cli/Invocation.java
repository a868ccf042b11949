package dev.heatsink.cli;

import io.vertx.core.json.JsonObject;
import java.io.PrintWriter;
import java.io.StringWriter;

/** One run of the command, in this process. */
record Invocation(int status, String out, String err) {
  static Invocation of(String arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Main.commandLine()
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(arguments.strip().split(" +"));
    return new Invocation(status, out.toString(), err.toString());
  }

  JsonObject json() {
    return new JsonObject(out);
  }
}
