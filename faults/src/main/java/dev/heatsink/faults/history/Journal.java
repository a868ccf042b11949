package dev.heatsink.faults.history;

import dev.heatsink.faults.history.Call.Verb;
import dev.heatsink.faults.history.Result.Outcome;
import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One worker's calls and results, as lines of text. Calls reach the file before they are sent, so
 * those of a process that is killed are there, with unknown outcomes. One thread owns it.
 */
public final class Journal implements Closeable {
  private final Writer out;

  public Journal(Path file) throws IOException {
    out = Files.newBufferedWriter(file);
  }

  /** Notes calls that are about to be sent. */
  public void begin(List<Call> calls) throws IOException {
    long now = System.nanoTime();
    for (Call call : calls) {
      out.write("> " + now + " " + call.session() + " " + call.sequence() + " " + call.verb());
      out.write(" " + call.cell() + " " + call.argument() + "\n");
    }
    out.flush();
  }

  /** Notes one result for each of the calls last begun, in their order. */
  public void end(List<Result> results) throws IOException {
    for (Result result : results) {
      out.write("< " + result.at() + " " + result.outcome() + " " + result.value() + "\n");
    }
  }

  @Override
  public void close() throws IOException {
    out.close();
  }

  public static List<Op> read(Path file) throws IOException {
    String text = Files.readString(file);
    String wholeLines = text.substring(0, text.lastIndexOf('\n') + 1);
    Map<String, Cell> cells = new HashMap<>();
    List<Op> ops = new ArrayList<>();
    int answered = 0;
    for (String line : wholeLines.lines().toList()) {
      String[] words = line.split(" ", -1);
      long time = Long.parseLong(words[1]);
      if (words[0].equals(">")) {
        Call call =
            new Call(
                words[2].intern(),
                Integer.parseInt(words[3]),
                Verb.valueOf(words[4]),
                cells.computeIfAbsent(words[5], Cell::parse),
                Long.parseLong(words[6]));
        ops.add(new Op(call, time, Result.UNKNOWN));
      } else {
        Op open = ops.get(answered);
        Result result = new Result(Outcome.valueOf(words[2]), Long.parseLong(words[3]), time);
        ops.set(answered++, new Op(open.call(), open.invoked(), result));
      }
    }
    return ops;
  }
}
