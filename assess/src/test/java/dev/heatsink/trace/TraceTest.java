package dev.heatsink.trace;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.tuple;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.input.InfiniteCircularInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TraceTest {
  private static final String HEADER = "time_ms,op,key,value_bytes,ttl_s";
  private static final String GET = "1700000000.000001 [0 127.0.0.1:5000] \"GET\" \"a\"\n";

  private final List<String> cutOff = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(
      strings = {
        HEADER + "\n5,get,a,10,\n,set,\"b,é\",,\n",
        HEADER + "\r\n5,GET,a,10,\r\n,Set,\"b,é\",,",
        "\n" + HEADER + "\n\n5,get,a,10,\n  \n,,,,\n,set,\"b,é\",,\n\n",
        "key,value_bytes,op,time_ms\ra,10,get,5.0\r\"b,é\",,set,\r",
        "\"Op\";\"Key\";Value Bytes;TIME_MS\nget;a;10;5\nset;b,é;;\n",
        "op\tvalue_bytes\ttime_ms\tkey\nget\t10\t5\ta\nset\t\t\tb,é\n",
        "op, key, value_bytes, time_ms\nget, a, 10, 5\nset, \"b,é\", ,\n"
      })
  void readsEverySpellingAndEncodingAlike(String text) throws IOException {
    for (byte[] bytes :
        List.of(
            text.getBytes(UTF_8),
            ("\uFEFF" + text).getBytes(UTF_8),
            text.getBytes(UTF_16),
            gzip(("\uFEFF" + text).getBytes(UTF_16LE)))) {
      assertThat(read(new ByteArrayInputStream(bytes)))
          .extracting(Request::op, Request::key, Request::valueBytes, Request::timeMicros)
          .containsExactly(tuple("get", "a", 10, 5000L), tuple("set", "b,\303\251", -1, -1L));
    }
    assertThat(cutOff).isEmpty();
  }

  @Test
  void readsMonitorOutput() {
    String text =
        """
        Warning: Using a password with '-a' option may not be safe.
        OK
        1700000000.250000 [3 [::1]:5000] "MGET" "a\\"b\\\\" "\\xff\\r\\n" ""\r

        +1700000001.000001 [0 lua] "incr" "it's"
        Error: Server closed the connection
        """;
    assertThat(read(stream(text)))
        .containsExactly(
            new Request(
                List.of("MGET", "a\"b\\", "\377\r\n", ""),
                "[::1]:5000",
                3,
                -1,
                1700000000250000L,
                3),
            new Request(List.of("incr", "it's"), "lua", 0, -1, 1700000001000001L, 5));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ,get,a        | line 3: expected 5 cells, but found 3
          ,get,,,       | line 3: key is empty
          ,get,a,big,   | line 3: value_bytes is not a plain number
          ,get,a,-4,    | line 3: value_bytes is not a plain number
          ,get,a,1.200, | line 3: value_bytes is not a plain number
          ,get,"a,,     | line 3) EOF reached
          """)
  void namesTheLineAndCauseOfABadRow(String row, String message) {
    assertRefused(stream(HEADER + "\n,get,a,,\n" + row + "\n"), message);
  }

  @Test
  void onlyTheLastLineMayBreakOff(@TempDir Path directory) throws IOException {
    String broken = GET.substring(0, GET.length() - 2);
    assertThat(read(stream(GET + broken))).hasSize(1);
    assertThat(read(stream(HEADER + "\n5,get,a,,\n6,ge"))).hasSize(1);
    assertThat(cutOff)
        .containsExactly(
            "trace, line 2: the last line is cut off", "trace, line 3: the last line is cut off");
    assertRefused(stream(GET + broken + "\n" + broken), "line 2: its quotes do not pair up");
    Path file = Files.writeString(directory.resolve("cut"), GET + broken);
    assertThatExceptionOfType(TraceException.class)
        .isThrownBy(() -> Trace.read(file, _ -> {}))
        .withMessageContaining("cut off");
  }

  @Test
  void readsAllPartsOfAGzipFileFromAPipe() throws IOException {
    byte[] part = gzip(GET.getBytes(UTF_8));
    assertThat(
            read(
                new SequenceInputStream(
                    new ByteArrayInputStream(part), new ByteArrayInputStream(part))))
        .hasSize(2);
  }

  @Test
  void refusesWhatIsNotATrace() throws IOException {
    assertRefused(stream(""), "no requests");
    assertRefused(stream("OK\n"), "no requests");
    assertRefused(stream(",get,a,,\n"), "line 1: expected MONITOR output, or a CSV header");
    assertRefused(new ByteArrayInputStream(HEADER.getBytes(UTF_16LE)), "not text in UTF-8");
    byte[] whole = gzip(GET.repeat(10_000).getBytes(UTF_8));
    assertRefused(new ByteArrayInputStream(Arrays.copyOf(whole, whole.length / 2)), "too early");
    assertThatExceptionOfType(TraceException.class)
        .isThrownBy(() -> Trace.open(Path.of("absent.csv")))
        .withMessage("absent.csv: no such file");
  }

  @Test
  void refusesAnEndlessRow() {
    assertRefused(endless(GET, "x"), "line 2: the row is longer than");
    assertRefused(endless(HEADER + "\n,get,\"", "x\n"), "line 2: the row is longer than");
  }

  private static InputStream endless(String start, String repeated) {
    return new SequenceInputStream(
        stream(start), new InfiniteCircularInputStream(repeated.getBytes(UTF_8)));
  }

  private void assertRefused(InputStream bytes, String message) {
    assertThatExceptionOfType(TraceException.class)
        .isThrownBy(() -> read(bytes))
        .withMessageStartingWith("trace")
        .withMessageContaining(message);
  }

  private List<Request> read(InputStream bytes) {
    List<Request> requests = new ArrayList<>();
    Trace.read("trace", bytes, requests::add, cut -> cutOff.add(cut.getMessage()));
    return requests;
  }

  private static InputStream stream(String text) {
    return new ByteArrayInputStream(text.getBytes(UTF_8));
  }

  private static byte[] gzip(byte[] bytes) throws IOException {
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(zipped)) {
      out.write(bytes);
    }
    return zipped.toByteArray();
  }
}
