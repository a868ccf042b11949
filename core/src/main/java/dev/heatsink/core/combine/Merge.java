package dev.heatsink.core.combine;

import dev.heatsink.core.resp.Command;

/** The commands that can be combined, and which of their forms. */
public enum Merge {
  INCR,
  DECR,
  INCRBY,
  DECRBY,
  HINCRBY,
  SET,
  SETEX,
  PSETEX,
  EXPIRE,
  PEXPIRE;

  /** Small enough that no sum overflows and no expiry time is invalid. */
  private static final long SMALL = Integer.MAX_VALUE;

  /** Returns whether the command has a form that is valid and can be combined. */
  public boolean fits(Command command) {
    int count = command.count();
    return switch (this) {
      case INCR, DECR -> count == 2;
      case INCRBY, DECRBY -> count == 3 && isSmallAndPositive(Math.abs(command.number(2)));
      case HINCRBY -> count == 4 && isSmallAndPositive(Math.abs(command.number(3)));
      case SET ->
          count == 3
              || (count == 5
                  && (command.is(3, "ex") || command.is(3, "px"))
                  && isSmallAndPositive(command.number(4)));
      case SETEX, PSETEX -> count == 4 && isSmallAndPositive(command.number(2));
      case EXPIRE, PEXPIRE ->
          (count == 3 || (count == 4 && command.is(3, "nx")))
              && isSmallAndPositive(command.number(2));
    };
  }

  /** Returns what a fitting command adds: 0 if it is no increment. */
  long delta(Command command) {
    return switch (this) {
      case INCR -> 1;
      case DECR -> -1;
      case INCRBY -> command.number(2);
      case DECRBY -> -command.number(2);
      case HINCRBY -> command.number(3);
      case SET, SETEX, PSETEX, EXPIRE, PEXPIRE -> 0;
    };
  }

  boolean increments() {
    return compareTo(HINCRBY) <= 0;
  }

  boolean expires() {
    return compareTo(EXPIRE) >= 0;
  }

  /** Returns the last argument that says what is written to: the key, or a field of it. */
  int target() {
    return this == HINCRBY ? 2 : 1;
  }

  private static boolean isSmallAndPositive(long number) {
    return number > 0 && number <= SMALL;
  }
}
