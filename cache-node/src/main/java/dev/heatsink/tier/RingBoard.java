package dev.heatsink.tier;

import dev.heatsink.core.resp.Reply;

/**
 * Where a worker finds its replies to the SDK. The {@link RingPoster} writes it on the admin loop.
 * Nobody may repoint a reply that it gives.
 */
public final class RingBoard {
  private static final Reply STARTING = Reply.error("LOADING Heatsink is starting");

  /** The ring is {@code brief} without its table, for clients that have this version. */
  record Notice(Reply run, long version, Reply brief, Reply full) {}

  private volatile Notice notice = new Notice(STARTING, 0, STARTING, STARTING);
  private volatile boolean asked;

  /** Returns what tells this process from any other at its address. */
  public Reply run() {
    return notice.run;
  }

  /** Returns the ring for a client that has the given version. */
  public Reply ring(long knownVersion) {
    asked = true;
    Notice current = notice;
    return knownVersion == current.version ? current.brief : current.full;
  }

  void post(Notice next) {
    notice = next;
  }

  /** Returns whether a client has asked since the last call. Missing one does no harm. */
  boolean takeAsked() {
    boolean was = asked;
    asked = false;
    return was;
  }
}
