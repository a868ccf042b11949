package dev.heatsink.cli;

import java.io.PrintWriter;
import java.util.concurrent.TimeUnit;

/** Shows progress on one line of a terminal, or as a line now and then in a log. */
final class ProgressBar implements AutoCloseable {
  private static final int WIDTH = 24;

  private final PrintWriter err;
  private final boolean terminal = isTerminal();
  private final long periodNanos = TimeUnit.MILLISECONDS.toNanos(terminal ? 100 : 2000);
  private long shownAt = System.nanoTime();
  private int shownLength;

  ProgressBar(PrintWriter err) {
    this.err = err;
  }

  /** A negative {@code done} means that the total is unknown. */
  void show(double done, String status) {
    if (System.nanoTime() - shownAt < periodNanos) {
      return;
    }
    shownAt = System.nanoTime();
    String line = (done < 0 ? "" : bar(Math.min(1, done))) + Output.printable(status);
    if (terminal) {
      overwrite(line);
    } else {
      err.println(line);
    }
  }

  @Override
  public void close() {
    clear();
  }

  /** Makes room for a line of other output. */
  void clear() {
    if (shownLength > 0) {
      overwrite("");
    }
  }

  @SuppressWarnings("SystemConsoleNull") // since Java 25 it is null again without a terminal
  static boolean isTerminal() {
    return System.console() != null;
  }

  private static String bar(double done) {
    int full = (int) (WIDTH * done);
    return "[%s%s] %3d%% "
        .formatted("#".repeat(full), "-".repeat(WIDTH - full), (int) (100 * done));
  }

  private void overwrite(String line) {
    err.print(line + " ".repeat(Math.max(0, shownLength - line.length())) + "\r");
    err.flush();
    shownLength = line.length();
  }
}
