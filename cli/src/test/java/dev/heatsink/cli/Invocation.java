package dev.heatsink.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.io.PrintWriter;
import java.io.StringWriter;
import picocli.CommandLine;

/** One run of the command, in this process. */
record Invocation(int status, String out, String err) {
  static Invocation of(String arguments) {
    return of(Main.commandLine(), arguments.strip().split(" +"));
  }

  static Invocation of(CommandLine command, String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        command.setOut(new PrintWriter(out)).setErr(new PrintWriter(err)).execute(arguments);
    return new Invocation(status, out.toString(), err.toString());
  }

  /** Returns all that it printed. */
  String text() {
    return out + err;
  }

  /** Checks how it ended, and returns all that it printed. */
  String expect(int expectedStatus) {
    assertThat(status).as(text()).isEqualTo(expectedStatus);
    return text();
  }

  JsonObject json() {
    return new JsonObject(out);
  }
}
