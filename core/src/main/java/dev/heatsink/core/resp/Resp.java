package dev.heatsink.core.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.List;

/** Writes RESP frames and reads their numbers. In strings, one char stands for one byte. */
public final class Resp {
  /** What {@link #parseLong} returns for anything but an integer above {@code Long.MIN_VALUE}. */
  public static final long NOT_A_NUMBER = Long.MIN_VALUE;

  private static final int CRLF = '\r' << 8 | '\n';
  private static final long NINE_DIGITS = 100_000_000;
  private static final long ASCII_ZEROS = 0x3030_3030_3030_3030L;

  private Resp() {}

  /** Writes a type mark and a number: an integer reply, or the header of a string or aggregate. */
  public static void writeNumber(ByteBuf out, char type, long number) {
    out.writeByte(type);
    if (number < 0) {
      ByteBufUtil.writeAscii(out, Long.toString(number));
    } else {
      writeDigits(out, number);
    }
    out.writeShort(CRLF);
  }

  /** Writes up to eight digits at a time, as each write to a buffer has its checks. */
  private static void writeDigits(ByteBuf out, long number) {
    int least = 1;
    if (number >= NINE_DIGITS) {
      writeDigits(out, number / NINE_DIGITS);
      least = Long.BYTES;
    }
    long digits = eightDigits(number % NINE_DIGITS);
    int zeros = Math.min(Long.numberOfTrailingZeros(digits) / 8, Long.BYTES - least);
    int end = out.writerIndex() + Long.BYTES - zeros;
    out.writeLongLE((digits | ASCII_ZEROS) >>> (8 * zeros)).writerIndex(end);
  }

  /** Returns a digit in each byte, the first lowest. Each step halves all the parts at once. */
  private static long eightDigits(long number) {
    long fours = number / 10_000 | (number % 10_000) << 32;
    long hundreds = ((fours * 10_486) >>> 20) & 0x7f_0000_007fL;
    long twos = hundreds | (fours - 100 * hundreds) << 16;
    long tens = ((twos * 103) >>> 10) & 0x000f_000f_000f_000fL;
    return tens | (twos - 10 * tens) << 8;
  }

  public static void writeBulk(ByteBuf out, byte[] data, int from, int length) {
    writeNumber(out, '$', length);
    out.writeBytes(data, from, length).writeShort(CRLF);
  }

  public static void writeBulk(ByteBuf out, byte[] data) {
    writeBulk(out, data, 0, data.length);
  }

  public static void writeBulk(ByteBuf out, String text) {
    writeBulk(out, text.getBytes(ISO_8859_1));
  }

  /** Returns an error reply. Line ends become spaces, so quoted input cannot forge a reply. */
  public static byte[] error(String message) {
    return ('-' + message.replace('\r', ' ').replace('\n', ' ') + "\r\n").getBytes(ISO_8859_1);
  }

  /** Returns the frame of a command. */
  public static byte[] command(String... arguments) {
    return command(List.of(arguments));
  }

  /** Returns the frame of a command. */
  public static byte[] command(List<String> arguments) {
    ByteBuf frame = Unpooled.buffer();
    writeNumber(frame, '*', arguments.size());
    arguments.forEach(argument -> writeBulk(frame, argument));
    return ByteBufUtil.getBytes(frame);
  }

  /** Reads an integer as strictly as Redis does: no plus sign, spaces or leading zeros. */
  public static long parseLong(byte[] data, int from, int to) {
    boolean negative = from < to && data[from] == '-';
    int first = negative ? from + 1 : from;
    if (first == to || to - first > 19 || (data[first] == '0' && to - from > 1)) {
      return NOT_A_NUMBER;
    }
    long value = 0;
    for (int i = first; i < to; i++) {
      int digit = data[i] - '0';
      if (digit < 0 || digit > 9) {
        return NOT_A_NUMBER;
      }
      value = value * 10 + digit;
    }
    // Nineteen digits wrap around at most once, into the negative numbers.
    return value < 0 ? NOT_A_NUMBER : negative ? -value : value;
  }

  /** Returns the index of the first {@code wanted} byte in the range, or -1. */
  static int indexOf(byte[] data, int from, int to, char wanted) {
    for (int i = from; i < to; i++) {
      if (data[i] == wanted) {
        return i;
      }
    }
    return -1;
  }
}
