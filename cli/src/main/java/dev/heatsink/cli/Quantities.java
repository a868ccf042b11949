package dev.heatsink.cli;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads durations and sizes. A unit is required, since a bare 500 could mean several things. */
final class Quantities {
  private static final Pattern QUANTITY = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?) ?([a-z]*)");
  private static final Map<String, Long> MICROS =
      Map.of(
          "ms",
          1000L,
          "s",
          1_000_000L,
          "m",
          60_000_000L,
          "h",
          3_600_000_000L,
          "d",
          86_400_000_000L);
  private static final Map<String, Long> BYTES =
      Map.of("kb", 1L << 10, "mb", 1L << 20, "gb", 1L << 30);

  private Quantities() {}

  static Duration duration(String text) {
    return Duration.of(
        parse(text, MICROS, "a duration such as 500ms, 2s or 1m"), ChronoUnit.MICROS);
  }

  static long bytes(String text) {
    return parse(text, BYTES, "a size such as 512kb, 64mb or 1gb");
  }

  private static long parse(String text, Map<String, Long> units, String expected) {
    Matcher matcher = QUANTITY.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (matcher.matches()) {
      BigDecimal amount = new BigDecimal(matcher.group(1));
      Long unit = units.get(matcher.group(2));
      if (unit != null) {
        return amount.multiply(BigDecimal.valueOf(unit)).longValue();
      }
      if (amount.signum() == 0) {
        return 0;
      }
    }
    throw new IllegalArgumentException("'" + text + "' is not " + expected);
  }
}
