package dev.heatsink.cli;

import io.vertx.core.json.Json;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The {@code --json} option: a command's result is for either a person or a program. */
final class Output {
  @Spec(Spec.Target.MIXEE)
  @SuppressWarnings("NullAway.Init") // picocli sets it
  CommandSpec spec;

  @Option(names = "--json", description = "Print the result as one line of JSON.")
  boolean json;

  void print(Object result, String... lines) {
    print(result, List.of(lines));
  }

  void print(Object result, List<String> lines) {
    PrintWriter out = spec.commandLine().getOut();
    if (json) {
      out.println(Json.encode(result));
    } else {
      lines.forEach(line -> out.println(printable(line)));
    }
  }

  /** Keeps what a server sent from steering the terminal. */
  static String printable(String text) {
    return text.replaceAll("[\\p{Cc}\\p{Cf}]", "?");
  }
}
