package dev.heatsink.embedded;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.regex.Pattern;

/** Reads and prints the scores of sorted sets as Redis 7.2 and later do. */
final class Scores {
  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?");
  private static final Pattern ZERO = Pattern.compile("[+-]?[0.]++(?:[eE].*)?");
  private static final Pattern INFINITY = Pattern.compile("(?i)[+-]?inf(?:inity)?");

  private Scores() {}

  /** Reads a member's score, which must not overflow or underflow a double. */
  static double parse(String text) {
    double score = read(text);
    if (Double.isNaN(score)
        || (Double.isInfinite(score) && !INFINITY.matcher(text).matches())
        || (score == 0 && !ZERO.matcher(text).matches())) {
      throw new CommandError("ERR value is not a valid float");
    }
    return score;
  }

  /** Reads an end of a range, where Redis is more lenient. */
  static double parseBound(String text) {
    double score = text.isEmpty() ? 0 : read(text);
    if (Double.isNaN(score)) {
      throw new CommandError("ERR min or max is not a float");
    }
    return score;
  }

  static String format(double score) {
    if (Double.isInfinite(score)) {
      return score > 0 ? "inf" : "-inf";
    }
    if (Double.compare(score, -0.0) == 0) {
      return "-0";
    }
    if (score == Math.rint(score) && Math.abs(score) <= 0x1p62) {
      return Long.toString((long) score);
    }
    BigDecimal decimal = shortest(score);
    int exponent = decimal.precision() - decimal.scale() - 1;
    boolean plain =
        decimal.scale() <= 0 ? decimal.scale() > -8 : decimal.scale() < 7 || Math.abs(exponent) < 4;
    return plain
        ? decimal.toPlainString()
        : decimal.movePointLeft(exponent).toPlainString() + (exponent < 0 ? "e" : "e+") + exponent;
  }

  private static double read(String text) {
    if (DECIMAL.matcher(text).matches()) {
      return Double.parseDouble(text);
    }
    if (INFINITY.matcher(text).matches()) {
      return text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    }
    return Double.NaN;
  }

  // Before Java 19, Double.toString sometimes gives more digits than are needed.
  private static BigDecimal shortest(double score) {
    BigDecimal exact = new BigDecimal(score);
    for (int digits = Math.abs(score) < Double.MIN_NORMAL ? 1 : 15; ; digits++) {
      BigDecimal rounded = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
      if (rounded.doubleValue() == score) {
        return rounded.stripTrailingZeros();
      }
    }
  }
}
