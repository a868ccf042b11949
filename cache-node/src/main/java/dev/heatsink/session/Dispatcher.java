package dev.heatsink.session;

import dev.heatsink.command.Spec;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Reply;

/**
 * Takes one client's requests to the origin, and has them answered in order: {@link Lanes} for one
 * server, a {@link Router} for a cluster.
 */
interface Dispatcher {
  /** Returns false once the origin has changed so much that another dispatcher must take over. */
  boolean fitsOrigin();

  /** Notes that requests have arrived. */
  void onArrival();

  /** Notes that the client has been to the origin by another way, and may have seen anything. */
  void catchUp();

  /** Goes on with the requests that it has already taken. */
  default void advance() {}

  /** Takes a request, or returns false and resumes the client when it is worth offering again. */
  boolean submit(Command command, Spec spec, long start, int window);

  /**
   * As {@link #submit}, but answers with an error, which also dooms an open transaction. Nothing
   * may be in flight.
   */
  boolean refuse(Reply error, Spec spec, long start);

  /**
   * Returns whether there is no transaction, subscription or the like. Nothing may be in flight.
   */
  boolean isPlain();

  boolean isInTransaction();

  /** Returns whether replies no longer pair up with commands. */
  default boolean isTunnel() {
    return false;
  }

  int inFlight();

  /** Returns the start of the oldest request whose bytes it needs, or else {@code cursor}. */
  long neededFrom(long cursor);

  /** Notes that no more requests can be submitted for now. */
  void rest(boolean clientBackedUp);

  /** Notes that the last request has been submitted, and returns whether all are finished. */
  boolean endInput();

  /** Notes that the client sends no more, although some of its requests are still waiting. */
  void endInputEarly();

  void abandon();
}
