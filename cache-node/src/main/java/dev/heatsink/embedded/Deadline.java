package dev.heatsink.embedded;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The four ways to say when a key expires, named after SET's options. */
enum Deadline {
  EX(1000, true),
  PX(1, true),
  EXAT(1000, false),
  PXAT(1, false);

  private final int millisPerUnit;
  private final boolean relative;

  Deadline(int millisPerUnit, boolean relative) {
    this.millisPerUnit = millisPerUnit;
    this.relative = relative;
  }

  static @Nullable Deadline named(String option) {
    return switch (option) {
      case "ex", "px", "exat", "pxat" -> valueOf(option.toUpperCase(Locale.ROOT));
      default -> null;
    };
  }

  /** Reads an argument as milliseconds since the epoch. */
  long read(Call call, int argument) {
    try {
      long millis = Math.multiplyExact(call.integer(argument), millisPerUnit);
      return Math.addExact(millis, relative ? call.now() : 0);
    } catch (ArithmeticException overflow) {
      throw invalid(call);
    }
  }

  /** Reads an argument that has to be above zero, as those of the string commands do. */
  long readPositive(Call call, int argument) {
    if (call.integer(argument) <= 0) {
      throw invalid(call);
    }
    return read(call, argument);
  }

  private static CommandError invalid(Call call) {
    return new CommandError("ERR invalid expire time in '" + call.name() + "' command");
  }
}
