package dev.heatsink.command;

/** The way that a command takes. The first six share a link; the others need one of their own. */
public enum Route {
  /** Reads one key, and a copy can answer it. */
  COPYABLE,
  /** MGET, of which copies can answer any part. */
  GATHER,
  /** Reads only the keys that it names. */
  READ,
  /** May read any key. */
  READ_ANY,
  /** Changes only the keys that it names. */
  WRITE,
  /** May change any key. */
  WRITE_ANY,

  /** Leaves nothing behind on its connection. */
  BORROW,
  /** As {@link #BORROW}, and may rightly take any time. */
  BLOCKING,
  /** As {@link #BORROW}, and changes data or rights in a way that the origin does not announce. */
  UNANNOUNCED,
  /** Waits for replicas to have the client's earlier writes. */
  WAIT,
  /** MULTI, EXEC, DISCARD, WATCH and UNWATCH. */
  TRANSACTION,
  /** Changes who the client is: its user, database, protocol or name. */
  LOGIN,
  /** May leave something behind, so the client keeps the connection. Unknown commands go here. */
  KEEP,
  /** After it, replies no longer pair up with commands, or need the client's own connection. */
  TUNNEL,

  QUIT,
  /** The start of an HTTP request, with which a web page could smuggle in commands. */
  HANG_UP;

  public boolean isShared() {
    return compareTo(WRITE_ANY) <= 0;
  }

  /** Returns whether later commands on the connection mean something else without this one. */
  public boolean changesConnection() {
    return this == TRANSACTION || this == LOGIN || this == TUNNEL;
  }
}
