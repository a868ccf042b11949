package dev.heatsink.bench.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;

/**
 * Follows one connection's replies through a cyclic script. It compares bytes with the expected
 * ones instead of parsing them, which is both stricter and cheaper.
 */
final class ReplyChecker {
  private static final int EXCERPT_BYTES = 120;

  private final Exchange[] script;
  private int position;
  private int matchedBytes;
  private long count;
  private boolean countEnded;
  private long previousCount;
  private long increments;

  ReplyChecker(Exchange[] script, int start) {
    this.script = script;
    this.position = start;
  }

  /** Checks the next bytes of the stream, and returns how many replies they complete. */
  int accept(byte[] bytes, int length) {
    int replies = 0;
    for (int at = 0; at < length; ) {
      Exchange expected = script[position];
      at =
          expected.check == Exchange.Check.BYTES
              ? matchBytes(expected.reply, bytes, at, length)
              : matchCount(bytes, at, length);
      if (matchedBytes == 0) {
        replies++;
        position = position + 1 == script.length ? 0 : position + 1;
      }
    }
    return replies;
  }

  /** Returns how many increments have been acknowledged. */
  long increments() {
    return increments;
  }

  private int matchBytes(byte[] reply, byte[] bytes, int from, int length) {
    int size = Math.min(reply.length - matchedBytes, length - from);
    if (!Arrays.equals(reply, matchedBytes, matchedBytes + size, bytes, from, from + size)) {
      throw wrong(excerpt(reply, matchedBytes, reply.length), excerpt(bytes, from, length));
    }
    matchedBytes = matchedBytes + size == reply.length ? 0 : matchedBytes + size;
    return from + size;
  }

  private int matchCount(byte[] bytes, int from, int length) {
    for (int at = from; at < length; at++) {
      byte next = bytes[at];
      boolean valid;
      if (matchedBytes++ == 0) {
        valid = next == ':';
      } else if (countEnded) {
        if (next == '\n') {
          endCount();
          return at + 1;
        }
        valid = false;
      } else if (next == '\r') {
        countEnded = true;
        valid = true;
      } else {
        valid = next >= '0' && next <= '9';
        count = 10 * count + (next - '0');
      }
      if (!valid) {
        throw wrong("a count", excerpt(bytes, from, length));
      }
    }
    return length;
  }

  private void endCount() {
    Exchange.Check check = script[position].check;
    if (check != Exchange.Check.COUNT) {
      long floor = check == Exchange.Check.RISING ? previousCount : 0;
      if (count <= floor) {
        throw wrong("a count above " + floor, Long.toString(count));
      }
      increments++;
      previousCount = count;
    }
    count = 0;
    countEnded = false;
    matchedBytes = 0;
  }

  private IllegalStateException wrong(String expected, String actual) {
    byte[] request = script[position].request;
    return new IllegalStateException(
        "wrong reply to %s: expected %s, but got %s"
            .formatted(excerpt(request, 0, request.length), expected, actual));
  }

  private static String excerpt(byte[] bytes, int from, int to) {
    String text = new String(bytes, from, Math.min(to - from, EXCERPT_BYTES), ISO_8859_1);
    return "'" + text.replace("\r\n", " ").strip().replaceAll("[^ -~]", "?") + "'";
  }
}
