package dev.heatsink.core.resp;

/**
 * Finds where a reply ends, without decoding it. It counts the values still owed instead of
 * recursing, so nesting costs nothing, and it resumes a reply that arrives in pieces.
 */
final class FrameScanner {
  /** What {@link #end} returns until the whole frame has arrived. */
  static final int INCOMPLETE = -1;

  /** What a verbatim string begins with, such as {@code txt:}. */
  static final int VERBATIM_FORMAT_BYTES = 4;

  /** No line that gives a length is longer. A script's status or error may have any length. */
  private static final int MOST_HEADER_BYTES = 32;

  /** Of a length that is read in one pass. */
  private static final int MOST_QUICK_DIGITS = 6;

  private long valuesOwed = 1;
  private boolean resp3Types;
  private boolean endedInResp2;
  private int bytesScanned;
  private int bytesSearched;
  private long bytesToSkip;
  private boolean skippingLine;

  /**
   * Returns the index after the frame that starts at {@code from}. After {@link #INCOMPLETE}, the
   * next call must be for the same frame.
   *
   * @throws ProtocolException if the bytes are not RESP
   */
  int end(byte[] data, int from, int to) {
    int at = from + bytesScanned;
    int unsearched = from + bytesSearched;
    long owed = valuesOwed;
    while (owed > 0) {
      int afterString = endOfWholeString(data, at, to);
      if (afterString != INCOMPLETE) {
        owed--;
        at = afterString;
        unsearched = at;
        continue;
      }
      int lineEnd = Resp.indexOf(data, unsearched, to, '\r');
      long next = lineEnd < 0 ? Long.MAX_VALUE : lineEnd + 2 + payloadBytes(data, at, lineEnd);
      if (next > to) {
        valuesOwed = owed;
        bytesScanned = at - from;
        bytesSearched = (lineEnd < 0 ? to : lineEnd) - from;
        return INCOMPLETE;
      }
      owed += children(data, at, lineEnd) - 1;
      resp3Types |= !isResp2Type(data[at]);
      at = (int) next;
      unsearched = at;
    }
    endedInResp2 = !resp3Types;
    reset();
    return at;
  }

  /** Returns whether the frame that has just ended has only types that RESP2 has too. */
  boolean endedInResp2() {
    return endedInResp2;
  }

  /** The quick way for the usual value. Any other, whole or not, gets {@link #INCOMPLETE}. */
  private static int endOfWholeString(byte[] data, int at, int to) {
    if (to - at <= MOST_QUICK_DIGITS + 1 || data[at] != '$' || data[at + 1] == '0') {
      return INCOMPLETE;
    }
    int length = 0;
    int next = at + 1;
    for (; next <= at + MOST_QUICK_DIGITS && data[next] >= '0' && data[next] <= '9'; next++) {
      length = 10 * length + data[next] - '0';
    }
    return length > 0 && data[next] == '\r' && length + 4 <= to - next
        ? next + length + 4
        : INCOMPLETE;
  }

  private static boolean isResp2Type(byte type) {
    return type == '$' || type == '*' || type == ':' || type == '+' || type == '-';
  }

  /** Gets ready for the next frame. */
  void reset() {
    resp3Types = false;
    valuesOwed = 1;
    bytesScanned = 0;
    bytesSearched = 0;
  }

  /** Returns the size of the unfinished frame if it is one string of known length, or else 0. */
  long stringSize(byte[] data, int from, int to) {
    int lineEnd = from + bytesSearched;
    return data[from] == '$' && lineEnd < to
        ? lineEnd + 2 - from + payloadBytes(data, from, lineEnd)
        : 0;
  }

  /**
   * Passes over the frame that {@link #end} last found incomplete, piece by piece.
   *
   * @return the index before which bytes can be dropped; the next call starts there
   */
  int skip(byte[] data, int from, int to) {
    int at = from + bytesScanned;
    bytesScanned = 0;
    bytesSearched = 0;
    while (true) {
      int skipped = (int) Math.min(bytesToSkip, to - at);
      at += skipped;
      bytesToSkip -= skipped;
      if (bytesToSkip > 0 || valuesOwed == 0) {
        return at;
      }
      int lineEnd = Resp.indexOf(data, at, to, '\r');
      if (lineEnd < 0) {
        return skipUnfinishedLine(data, at, to);
      }
      valuesOwed += (skippingLine ? 0 : children(data, at, lineEnd)) - 1;
      bytesToSkip = lineEnd + 2 - at + (skippingLine ? 0 : payloadBytes(data, at, lineEnd));
      skippingLine = false;
    }
  }

  private int skipUnfinishedLine(byte[] data, int at, int to) {
    if (!skippingLine && to - at > MOST_HEADER_BYTES) {
      // Both throw unless the line is the whole value.
      skippingLine = children(data, at, to) + payloadBytes(data, at, to) == 0;
    }
    return skippingLine ? to : at;
  }

  /**
   * Returns whether {@link #skip} has reached the frame's end, and if so gets ready for the next.
   */
  boolean finishSkipping() {
    boolean done = valuesOwed == 0 && bytesToSkip == 0;
    if (done) {
      reset();
    }
    return done;
  }

  /** Returns how many bytes follow the header line as part of the same value. */
  static long payloadBytes(byte[] data, int at, int lineEnd) {
    byte type = data[at];
    if (type != '$' && type != '=' && type != '!') {
      return 0;
    }
    long length = size(data, at, lineEnd);
    return length < 0 ? 0 : length + 2;
  }

  private static long children(byte[] data, int at, int lineEnd) {
    return switch (data[at]) {
      case '$', '+', ':', '-', '_', ',', '#', '(', '=', '!' -> 0;
      case '*', '~', '>' -> Math.max(0, size(data, at, lineEnd));
      case '%' -> 2 * size(data, at, lineEnd);
      case '|' -> 2 * size(data, at, lineEnd) + 1; // attributes, then the value they describe
      default -> throw new ProtocolException("a reply begins with byte " + (data[at] & 0xff));
    };
  }

  static long size(byte[] data, int at, int lineEnd) {
    long size = Resp.parseLong(data, at + 1, lineEnd);
    int least =
        switch (data[at]) {
          case '$', '*' -> -1;
          case '=' -> VERBATIM_FORMAT_BYTES;
          default -> 0;
        };
    if (size < least || size > Integer.MAX_VALUE) {
      throw new ProtocolException("a reply has an invalid length");
    }
    return size;
  }
}
