package dev.heatsink.bench.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.input.BOMInputStream;

/**
 * Reads a trace: UTF-8 CSV, gzipped if its name ends in {@code .gz}, whose header names the columns
 * {@code op} and {@code key}, and may name {@code value_bytes} and {@code time_ms}. Other columns
 * and blank rows are ignored.
 */
public final class Trace {
  /** Stands for a number that the trace does not give. */
  public static final int UNKNOWN = -1;

  private static final Pattern DIGITS = Pattern.compile("[0-9]{1,18}");

  /** One row. Its size and time may be {@link #UNKNOWN}; {@code line} is where it ends. */
  public record Request(String op, String key, int valueBytes, long timeMillis, long line) {}

  private final Path file;
  private final CSVParser parser;
  private List<String> header = List.of();

  private Trace(Path file, CSVParser parser) {
    this.file = file;
    this.parser = parser;
  }

  /**
   * Passes each request to {@code consumer} in order, holding one row in memory at a time.
   *
   * @throws IllegalArgumentException if the file is not a readable trace; the message says why
   */
  public static void read(Path file, Consumer<Request> consumer) {
    try (InputStream bytes = Files.newInputStream(file);
        CSVParser parser = CSVFormat.DEFAULT.parse(text(file, bytes))) {
      new Trace(file, parser).forEach(consumer);
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  private static Reader text(Path file, InputStream bytes) throws IOException {
    InputStream plain = file.toString().endsWith(".gz") ? new GZIPInputStream(bytes) : bytes;
    return new InputStreamReader(
        BOMInputStream.builder().setInputStream(plain).get(), UTF_8.newDecoder());
  }

  private void forEach(Consumer<Request> consumer) {
    for (Iterator<CSVRecord> rows = parser.iterator(); hasNext(rows); ) {
      CSVRecord row = rows.next();
      if (row.stream().allMatch(String::isBlank)) {
        continue;
      }
      if (header.isEmpty()) {
        readHeader(row);
      } else {
        consumer.accept(request(row));
      }
    }
    if (header.isEmpty()) {
      throw new IllegalArgumentException(file + ": the file is empty");
    }
  }

  /** Keeps the parser's failures apart from those of the consumer. */
  private boolean hasNext(Iterator<CSVRecord> rows) {
    try {
      return rows.hasNext();
    } catch (UncheckedIOException e) {
      throw unreadable(file, Objects.requireNonNull(e.getCause()));
    }
  }

  private void readHeader(CSVRecord row) {
    header =
        row.stream().map(name -> name.strip().toLowerCase(Locale.ROOT).replace(' ', '_')).toList();
    if (!header.containsAll(List.of("op", "key"))) {
      throw invalid(
          "the header must name the columns op and key, with commas between, but has " + header);
    }
  }

  private Request request(CSVRecord row) {
    if (row.size() != header.size()) {
      throw invalid("expected " + header.size() + " cells, but found " + row.size());
    }
    return new Request(
        required(row, "op"),
        required(row, "key"),
        (int) number(row, "value_bytes", Integer.MAX_VALUE),
        number(row, "time_ms", Long.MAX_VALUE),
        parser.getCurrentLineNumber());
  }

  private String cell(CSVRecord row, String column) {
    int index = header.indexOf(column);
    return index < 0 ? "" : row.get(index);
  }

  private String required(CSVRecord row, String column) {
    String cell = cell(row, column);
    if (cell.isEmpty()) {
      throw invalid(column + " is empty");
    }
    return cell;
  }

  private long number(CSVRecord row, String column, long max) {
    String cell = cell(row, column);
    if (cell.isEmpty()) {
      return UNKNOWN;
    }
    if (!DIGITS.matcher(cell).matches() || Long.parseLong(cell) > max) {
      throw invalid(column + " is not a whole number in range: '" + cell + "'");
    }
    return Long.parseLong(cell);
  }

  private IllegalArgumentException invalid(String cause) {
    return new IllegalArgumentException(
        file + ", line " + parser.getCurrentLineNumber() + ": " + cause);
  }

  private static IllegalArgumentException unreadable(Path file, Throwable cause) {
    String reason = cause.getMessage() == null ? "it ends too early" : cause.getMessage();
    if (cause instanceof NoSuchFileException) {
      reason = "no such file";
    } else if (cause instanceof CharacterCodingException) {
      reason = "it is not UTF-8 text";
    }
    return new IllegalArgumentException("cannot read " + file + ": " + reason, cause);
  }
}
