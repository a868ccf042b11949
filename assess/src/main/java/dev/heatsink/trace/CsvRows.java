package dev.heatsink.trace;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** CSV whose header names {@code op} and {@code key}, and maybe more. */
final class CsvRows implements Rows {
  private static final Pattern NUMBER = Pattern.compile("[0-9]{1,15}(\\.[0-9]{1,9})?");

  /** The separator is whichever of these stands next to the header's {@code key}. */
  private static final Pattern SEPARATOR =
      Pattern.compile("(?i)\\bkey[\" ]*([,;\t|])|([,;\t|])[\" ]*key\\b");

  private final CSVParser parser;
  private final Iterator<CSVRecord> records;
  private List<String> header = List.of();
  private String[] cells = {};
  private long line;

  /** Takes the text, and a copy of its start. */
  CsvRows(Reader text, String start) throws IOException {
    Matcher found = SEPARATOR.matcher(start);
    String separator = found.find() ? found.group(found.group(1) == null ? 2 : 1) : ",";
    parser =
        CSVFormat.DEFAULT
            .builder()
            .setDelimiter(separator)
            .setIgnoreEmptyLines(false)
            .setIgnoreSurroundingSpaces(true)
            .get()
            .parse(text);
    records = parser.iterator();
  }

  @Override
  public boolean advance() throws IOException {
    try {
      if (!records.hasNext()) {
        return false;
      }
    } catch (UncheckedIOException wrapped) {
      throw Objects.requireNonNull(wrapped.getCause());
    }
    cells = records.next().values();
    line = parser.getCurrentLineNumber();
    return true;
  }

  @Override
  public @Nullable Request request() throws Malformed {
    if (isBlank()) {
      return null;
    }
    if (header.isEmpty()) {
      readHeader();
      return null;
    }
    if (cells.length != header.size()) {
      throw new Malformed("expected " + header.size() + " cells, but found " + cells.length);
    }
    return new Request(
        List.of(required("op"), required("key")),
        "",
        0,
        (int) number("value_bytes", 0, Integer.MAX_VALUE),
        number("time_ms", 3, Long.MAX_VALUE),
        line);
  }

  @Override
  public long line() {
    return line;
  }

  private boolean isBlank() {
    for (String cell : cells) {
      if (!cell.isBlank()) {
        return false;
      }
    }
    return true;
  }

  private void readHeader() throws Malformed {
    List<String> names =
        Arrays.stream(cells)
            .map(name -> name.strip().toLowerCase(Locale.ROOT).replaceAll("[ -]", "_"))
            .toList();
    if (!names.containsAll(List.of("op", "key"))) {
      throw new Malformed("expected MONITOR output, or a CSV header with the columns op and key");
    }
    if (names.indexOf("key") != names.lastIndexOf("key")
        || names.indexOf("op") != names.lastIndexOf("op")) {
      throw new Malformed("the header names op or key twice");
    }
    header = names;
  }

  private String cell(String column) {
    int index = header.indexOf(column);
    return index < 0 ? "" : cells[index];
  }

  private String required(String column) throws Malformed {
    String cell = cell(column);
    if (cell.isEmpty()) {
      throw new Malformed(column + " is empty");
    }
    return cell;
  }

  /** Returns the cell times ten to the power of {@code shift}. */
  private long number(String column, int shift, long max) throws Malformed {
    String cell = cell(column);
    if (cell.isEmpty()) {
      return Request.UNKNOWN;
    }
    if (NUMBER.matcher(cell).matches()) {
      BigDecimal number = new BigDecimal(cell).movePointRight(shift);
      // A fraction of a byte is more likely 1.200 written for 1200.
      boolean fits = shift > 0 || number.stripTrailingZeros().scale() <= 0;
      if (fits && number.longValue() <= max) {
        return number.longValue();
      }
    }
    throw new Malformed(column + " is not a plain number in range, such as 1200");
  }
}
