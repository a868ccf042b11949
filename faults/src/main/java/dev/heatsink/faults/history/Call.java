package dev.heatsink.faults.history;

/**
 * What a client asks of one cell.
 *
 * @param session the connection whose order it keeps, or {@link #UNORDERED}
 * @param sequence its place in that order. The reads of one MGET share it
 * @param argument the value to write, or the amount to add
 */
public record Call(String session, int sequence, Verb verb, Cell cell, long argument) {
  public static final String UNORDERED = "-";

  /** What is done. An increment returns the total, and an add does not. */
  public enum Verb {
    READ,
    WRITE,
    INCREMENT,
    ADD
  }

  /** Returns whether both are parts of one MGET. */
  public boolean isOneCommandWith(Call other) {
    return sequence == other.sequence && session.equals(other.session) && isOrdered();
  }

  public boolean isOrdered() {
    return !session.equals(UNORDERED);
  }
}
