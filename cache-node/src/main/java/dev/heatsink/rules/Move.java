package dev.heatsink.rules;

/**
 * Keys on their way to another origin.
 *
 * @param id stays the same when the move is resumed
 * @param mover the one attempt that may carry it on, or empty if the last has given up
 * @param back whether it undoes a move, so that the keys at {@code to} are its old ones
 */
public record Move(
    String id, Span keys, String from, String to, Phase phase, String mover, boolean back) {

  /** How far a move has come. */
  public enum Phase {
    /** The old origin is in charge, and the new one is catching up. */
    COPYING,
    /** Nodes hold the keys' requests back. */
    FENCED,
    /** The new origin is in charge, and the old one still has the keys as they were. */
    MOVED,
    /** The old keys are being deleted. */
    FINISHING,
    /** The old origin stays in charge, and the copies are being deleted. */
    ABORTING
  }

  /** Returns whether the keys are still to change their origin. */
  public boolean isUnderWay() {
    return phase == Phase.COPYING || phase == Phase.FENCED;
  }

  public Move in(Phase next, String nextMover) {
    return new Move(id, keys, from, to, next, nextMover, back);
  }
}
