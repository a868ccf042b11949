package dev.heatsink.faults.history;

/** A time in which a cluster itself promises less for the slot of one hash tag. */
public record Lapse(Kind kind, String tag, long from, long to) {
  /** What is not promised. */
  public enum Kind {
    /** A deposed primary may still be believed, so a read can be as old as the lapse. */
    DEPOSED,
    /** The slot is moving, so a connection's order holds only for each key. */
    MOVING
  }
}
