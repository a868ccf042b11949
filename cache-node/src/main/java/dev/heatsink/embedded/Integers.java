package dev.heatsink.embedded;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.heatsink.core.resp.Resp;
import java.util.Arrays;

/** Redis's 64-bit integers, with its errors. */
final class Integers {
  static final String NOT_AN_INTEGER = "ERR value is not an integer or out of range";

  /** The one integer that {@link Resp#parseLong} cannot tell from a failure. */
  private static final byte[] LOWEST = Long.toString(Resp.NOT_A_NUMBER).getBytes(ISO_8859_1);

  private Integers() {}

  static long parse(byte[] data, int from, int to, String error) {
    long number = Resp.parseLong(data, from, to);
    if (number == Resp.NOT_A_NUMBER && !Arrays.equals(data, from, to, LOWEST, 0, LOWEST.length)) {
      throw new CommandError(error);
    }
    return number;
  }

  static long add(long value, long increment) {
    try {
      return Math.addExact(value, increment);
    } catch (ArithmeticException overflow) {
      throw new CommandError("ERR increment or decrement would overflow");
    }
  }
}
