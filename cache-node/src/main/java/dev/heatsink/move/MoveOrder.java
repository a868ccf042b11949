package dev.heatsink.move;

import dev.heatsink.rules.RuleException;
import dev.heatsink.rules.Span;
import java.util.OptionalInt;

/**
 * What an operator wants done with some keys.
 *
 * @param to the origin that they should go to, for the actions that take one
 * @param keysPerSecond without it, a move that is running keeps its rate
 * @param force whether to go on although the origins' users differ, or writes would be lost
 */
public record MoveOrder(
    Action action, Span keys, String to, String owner, OptionalInt keysPerSecond, boolean force) {
  static final int USUAL_RATE = 50_000;

  /** The kinds of order. */
  public enum Action {
    /** Moves the keys, or resumes their move. */
    MOVE,
    /** Gives an origin to keys that do not exist yet. */
    ASSIGN,
    /** Returns keys that have been moved, with the writes made since. */
    BACK,
    /** Puts the old keys in charge again, as they are. */
    REVERT,
    /** Deletes what a move has left in the old origin. */
    FINISH,
    /** Gives up a move that has not flipped. */
    ABORT
  }

  public MoveOrder {
    RuleException.require(
        keysPerSecond.orElse(USUAL_RATE) >= 100, "the rate must be at least 100 keys a second");
  }
}
