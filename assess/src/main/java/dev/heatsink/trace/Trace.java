package dev.heatsink.trace;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.zip.ZipException;

/**
 * Reads a trace, gzipped or not, one row at a time: the output of MONITOR, or CSV whose header
 * names the columns {@code op} and {@code key}, and may name {@code value_bytes} and {@code
 * time_ms}. Every failure is a {@link TraceException}.
 */
public final class Trace {
  private Trace() {}

  /** Passes each request of a file to {@code consumer} in order. The file must be whole. */
  public static void read(Path file, Consumer<Request> consumer) {
    read(
        file.toString(),
        open(file),
        consumer,
        cutOff -> {
          throw cutOff;
        });
  }

  /**
   * Passes each request to {@code consumer} in order, and closes the stream.
   *
   * @param onCutOff hears of a last line that breaks off, as when a recording is stopped
   */
  public static void read(
      String name,
      InputStream bytes,
      Consumer<Request> consumer,
      Consumer<TraceException> onCutOff) {
    long line = 0;
    try (bytes;
        Text text = new Text(bytes)) {
      Rows rows = rowsOf(name, text);
      boolean any = false;
      for (; rows.advance(); text.beginRow()) {
        line = rows.line();
        try {
          Request request = rows.request();
          if (request != null) {
            any = true;
            consumer.accept(request);
          }
        } catch (Rows.Malformed malformed) {
          if (!any || rows.advance() || text.endsLine()) {
            throw new TraceException(name, line, String.valueOf(malformed.getMessage()));
          }
          onCutOff.accept(new TraceException(name, line, "the last line is cut off"));
        }
      }
      if (!any) {
        throw new TraceException(name, "the trace has no requests");
      }
    } catch (IOException failure) {
      throw line == 0
          ? new TraceException(name, reasonOf(failure))
          : new TraceException(name, line + 1, reasonOf(failure));
    }
  }

  public static InputStream open(Path file) {
    try {
      return Files.newInputStream(file);
    } catch (IOException failure) {
      throw new TraceException(file.toString(), reasonOf(failure));
    }
  }

  private static Rows rowsOf(String name, Text text) throws IOException {
    String start = text.start();
    if (start.lines().findFirst().orElse("").indexOf('\0') >= 0) {
      throw new TraceException(name, "it is not text in UTF-8; save it as that, plain or gzipped");
    }
    return MonitorRows.begins(start) ? new MonitorRows(text) : new CsvRows(text, start);
  }

  private static String reasonOf(IOException failure) {
    return switch (failure) {
      case NoSuchFileException _ -> "no such file";
      case AccessDeniedException _ -> "no permission to read it";
      case EOFException _ ->
          "the gzip data ends too early; 'gzip -dc' gives the part that is there";
      case ZipException _ -> "the gzip data is damaged (" + failure.getMessage() + ")";
      default -> String.valueOf(failure.getMessage());
    };
  }
}
