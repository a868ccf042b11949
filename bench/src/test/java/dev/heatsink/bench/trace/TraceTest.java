package dev.heatsink.bench.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.tuple;

import dev.heatsink.bench.trace.Trace.Request;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TraceTest {
  private static final String HEADER = "time_ms,op,key,value_bytes,ttl_s";

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(
      strings = {
        HEADER + "\n5,get,a,10,\n,set,\"b,é\",,\n",
        "\uFEFF" + HEADER + "\r\n5,get,a,10,\r\n,set,\"b,é\",,",
        "\n" + HEADER + "\n\n5,get,a,10,\n  \n,,,,\n,set,\"b,é\",,\n\n",
        "\uFEFFkey,value_bytes,op,time_ms\na,10,get,5\n\"b,é\",,set,\n"
      })
  void readsEverySpellingAlike(String text) throws IOException {
    Path gzipped = directory.resolve("trace.csv.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(gzipped))) {
      out.write(text.getBytes(UTF_8));
    }
    assertThat(read(write("trace.csv", text)))
        .isEqualTo(read(gzipped))
        .extracting(Request::op, Request::key, Request::valueBytes, Request::timeMillis)
        .containsExactly(tuple("get", "a", 10, 5L), tuple("set", "b,é", -1, -1L));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ,get,a        | line 3: expected 5 cells, but found 3
          ,get,,,       | line 3: key is empty
          ,get,a,big,   | line 3: value_bytes is not a whole number
          ,get,a,-4,    | line 3: value_bytes is not a whole number
          ,get,"a,,     | line 3) EOF reached
          """)
  void namesTheLineAndCauseOfABadRow(String row, String message) throws IOException {
    assertRefused(write("trace.csv", HEADER + "\n\n" + row + "\n"), message);
  }

  @Test
  void refusesFilesThatAreNotTraces() throws IOException {
    assertRefused(directory.resolve("absent.csv"), "no such file");
    assertRefused(write("empty.csv", "\n"), "the file is empty");
    assertRefused(write("headless.csv", ",get,a,,\n"), "line 1: the header must name");
    assertRefused(write("plain.gz", HEADER), "Not in GZIP format");
    assertRefused(Files.write(directory.resolve("binary"), new byte[] {-1, -2}), "not UTF-8");
  }

  private static void assertRefused(Path file, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> read(file))
        .withMessageContainingAll(file.toString(), message);
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(directory.resolve(name), text);
  }

  private static List<Request> read(Path file) {
    List<Request> requests = new ArrayList<>();
    Trace.read(file, requests::add);
    return requests;
  }
}
