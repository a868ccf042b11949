package dev.heatsink.trace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/**
 * A trace's text with one char for each byte, since keys are any bytes. It is unzipped if need be,
 * and UTF-16 becomes UTF-8. It fails rather than give a row more than {@link #MAX_ROW_BYTES}.
 */
final class Text extends Reader {
  private static final int MAX_ROW_BYTES = 16 << 20;

  private static final int BUFFER_BYTES = 64 << 10;
  private static final int START_BYTES = 4096;
  private static final String GZIP_MAGIC = "\037\213";

  private final Reader chars;
  private final String start;
  private long rowBytes;
  private char last;

  Text(InputStream raw) throws IOException {
    InputStream bytes = new BufferedInputStream(new NeverDrained(raw), BUFFER_BYTES);
    if (peek(bytes, GZIP_MAGIC.length()).equals(GZIP_MAGIC)) {
      bytes = new GZIPInputStream(bytes, BUFFER_BYTES);
    }
    bytes = new BufferedInputStream(withoutMark(bytes), START_BYTES);
    start = peek(bytes, START_BYTES);
    chars = new InputStreamReader(bytes, ISO_8859_1);
  }

  /** Returns the first few lines, which are still to be read. */
  String start() {
    return start;
  }

  void beginRow() {
    rowBytes = 0;
  }

  /** Returns whether what has been read so far ends with a line break. */
  boolean endsLine() {
    return last == '\n' || last == '\r';
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    if (rowBytes > MAX_ROW_BYTES) {
      throw new IOException("the row is longer than the limit of 16 MiB");
    }
    int count = chars.read(buffer, offset, length);
    if (count > 0) {
      rowBytes += count;
      last = buffer[offset + count - 1];
    }
    return count;
  }

  @Override
  public void close() throws IOException {
    chars.close();
  }

  private static InputStream withoutMark(InputStream bytes) throws IOException {
    BOMInputStream rest =
        BOMInputStream.builder()
            .setInputStream(bytes)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    if (!rest.hasBOM() || rest.hasBOM(ByteOrderMark.UTF_8)) {
      return rest;
    }
    Reader wide = new InputStreamReader(rest, Charset.forName(rest.getBOMCharsetName()));
    return ReaderInputStream.builder().setReader(wide).setCharset(UTF_8).get();
  }

  private static String peek(InputStream bytes, int count) throws IOException {
    bytes.mark(count);
    String first = new String(bytes.readNBytes(count), ISO_8859_1);
    bytes.reset();
    return first;
  }

  /** Some JDKs' gzip takes a pipe that is empty for a moment as the end of a file of many parts. */
  private static final class NeverDrained extends FilterInputStream {
    NeverDrained(InputStream in) {
      super(in);
    }

    @Override
    public int available() {
      return 1;
    }
  }
}
