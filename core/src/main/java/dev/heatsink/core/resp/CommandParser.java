package dev.heatsink.core.resp;

/**
 * Reads clients' commands, RESP arrays or inline, with Redis's limits and error texts. It accepts
 * no array that Redis would refuse, since the frame goes on to a link that others share. A command
 * that arrives in pieces is resumed, not read again for each. One event loop owns it.
 */
public final class CommandParser {
  /** What {@link #parse} returns until the whole command has arrived. */
  public static final int INCOMPLETE = -1;

  /** Redis's default {@code proto-max-bulk-len}. */
  public static final int MAX_ARGUMENT_BYTES = 512 << 20;

  public static final int MAX_COMMAND_BYTES = MAX_ARGUMENT_BYTES + (64 << 20);
  public static final int MAX_ARGUMENTS = 16 << 20;
  private static final int MAX_LINE_BYTES = 64 << 10;
  private static final byte[] NOTHING = {};

  private final Command command = new Command();

  // Progress through an incomplete array.
  private int argumentsLeft;
  private int bytesRead;
  private boolean placesForgotten;

  /** The number in the header line last read. */
  private long number;

  /** Returns the command that {@link #parse} last completed. */
  public Command command() {
    return command;
  }

  /**
   * Reads the command at {@code offset}. After {@link #INCOMPLETE}, the next call must be for the
   * same offset, or follow a {@link #reset}.
   *
   * @return the number of bytes that the command takes, or {@link #INCOMPLETE}
   * @throws ProtocolException if it is malformed or too large
   */
  public int parse(Inbox inbox, long offset) {
    return parse(inbox.array(), inbox.index(offset), inbox.index(inbox.end()));
  }

  /** Reads the command at the start of a range, as {@link #parse(Inbox, long)} does. */
  public int parse(byte[] data, int from, int to) {
    if (from == to) {
      return INCOMPLETE;
    }
    int size = data[from] == '*' ? parseArray(data, from, to) : parseInline(data, from, to);
    if (size == INCOMPLETE) {
      shrinkWhileWaiting();
    } else if (placesForgotten) {
      placesForgotten = false;
      return parseArray(data, from, to);
    }
    return size;
  }

  /** Forgets an incomplete command, and lets go of the array of a complete one. */
  public void reset() {
    argumentsLeft = 0;
    placesForgotten = false;
    command.clear();
    command.locate(NOTHING, 0, 0);
  }

  // The places of short arguments take more memory than their bytes, and no limit counts it.
  private void shrinkWhileWaiting() {
    command.locate(NOTHING, 0, 0);
    if (command.count() > Command.MOST_ARGUMENTS_KEPT) {
      placesForgotten = argumentsLeft > 0;
      command.clear();
    }
  }

  private int parseArray(byte[] data, int from, int to) {
    int at = from + bytesRead;
    int left = argumentsLeft;
    if (left == 0) {
      at = readHeader(data, from, to, "too big mbulk count string");
      if (at == INCOMPLETE) {
        return INCOMPLETE;
      }
      if (number == Resp.NOT_A_NUMBER || number > MAX_ARGUMENTS) {
        throw new ProtocolException("invalid multibulk length");
      }
      command.clear();
      left = (int) Math.max(0, number);
    }
    for (; left > 0; left--) {
      int next = readArgument(data, from, at, to);
      if (next == INCOMPLETE) {
        argumentsLeft = left;
        bytesRead = at - from;
        return INCOMPLETE;
      }
      at = next;
    }
    argumentsLeft = 0;
    command.locate(data, from, at - from);
    return at - from;
  }

  private int readArgument(byte[] data, int frame, int at, int to) {
    int body = readHeader(data, at, to, "too big bulk count string");
    if (body == INCOMPLETE) {
      return INCOMPLETE;
    }
    if (data[at] != '$') {
      throw new ProtocolException("expected '$', got '" + (char) (data[at] & 0xff) + "'");
    }
    if (number < 0 || number > MAX_ARGUMENT_BYTES) {
      throw new ProtocolException("invalid bulk length");
    }
    int length = (int) number;
    if (body - frame + length > MAX_COMMAND_BYTES) {
      throw new ProtocolException("command larger than " + MAX_COMMAND_BYTES + " bytes");
    }
    if (to - body < length + 2) {
      return INCOMPLETE;
    }
    if (data[body + length] != '\r' || data[body + length + 1] != '\n') {
      throw new ProtocolException("invalid CRLF in request");
    }
    command.addArgument(body - frame, length);
    return body + length + 2;
  }

  /** Reads a line such as {@code $12} into {@link #number} and returns the index after it. */
  private int readHeader(byte[] data, int at, int to, String tooLong) {
    if (to - at >= 5) { // nearly all lengths have one or two digits
      int first = data[at + 1] - '0';
      int second = data[at + 2] - '0';
      if (first >= 1 && first <= 9 && data[at] != '\r') {
        if (data[at + 2] == '\r' && data[at + 3] == '\n') {
          number = first;
          return at + 4;
        }
        if (second >= 0 && second <= 9 && data[at + 3] == '\r' && data[at + 4] == '\n') {
          number = first * 10L + second;
          return at + 5;
        }
      }
    }
    return readAnyHeader(data, at, to, tooLong);
  }

  private int readAnyHeader(byte[] data, int at, int to, String tooLong) {
    int end = findInLine(data, at, to, '\r', tooLong);
    if (end == INCOMPLETE || end + 1 == to) {
      return INCOMPLETE;
    }
    boolean wellFormed = end > at && data[end + 1] == '\n';
    number = wellFormed ? Resp.parseLong(data, at + 1, end) : Resp.NOT_A_NUMBER;
    return end + 2;
  }

  private int parseInline(byte[] data, int from, int to) {
    int end = findInLine(data, from, to, '\n', "too big inline request");
    if (end == INCOMPLETE) {
      return INCOMPLETE;
    }
    byte[] frame = Resp.command(InlineWords.split(data, from, end));
    parseArray(frame, 0, frame.length);
    return end + 1 - from;
  }

  private static int findInLine(byte[] data, int from, int to, char wanted, String tooLong) {
    int found = Resp.indexOf(data, from, from + Math.min(to - from, MAX_LINE_BYTES + 1), wanted);
    if (found < 0 && to - from > MAX_LINE_BYTES) {
      throw new ProtocolException(tooLong);
    }
    return found < 0 ? INCOMPLETE : found;
  }
}
