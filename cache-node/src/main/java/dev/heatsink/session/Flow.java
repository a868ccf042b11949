package dev.heatsink.session;

import dev.heatsink.core.resp.Inbox;
import dev.heatsink.server.Connection;

/**
 * Bounds the memory of one client. A shared link has to be read whether or not this client reads,
 * so the bound on its replies is a bound on its requests in flight.
 */
final class Flow {
  private static final int MOST_IN_FLIGHT = 1024;
  private static final int REPLY_BYTES_IN_FLIGHT = Connection.BACKLOG_BYTES;
  private static final int FIRST_EXPECTED_REPLY_BYTES = 256 << 10;
  private static final int MOST_READ_AHEAD_BYTES = 4 << 20;
  private static final int LEAST_READ_AHEAD_BYTES = 16 << 10;

  /** In each direction. */
  private static final long MOST_BUFFERED_BYTES = Inbox.MOST_BYTES;

  private final Connection connection;
  private final ClientMemory memory;
  private final ClientMemory.Account account;
  private int expectedReplyBytes = FIRST_EXPECTED_REPLY_BYTES;

  Flow(Connection connection, ClientMemory memory) {
    this.connection = connection;
    this.memory = memory;
    account = memory.open(connection);
  }

  /** Returns how many requests may be in flight, going by the sizes of recent replies. */
  int window() {
    int most = Math.min(MOST_IN_FLIGHT, memory.requestsPerClient());
    return Math.max(1, Math.min(most, REPLY_BYTES_IN_FLIGHT / expectedReplyBytes));
  }

  void replied(int bytes) {
    expectedReplyBytes = Math.max(bytes + 1, expectedReplyBytes - (expectedReplyBytes >> 4));
    if (connection.isBackedUp() && connection.unreadBytes() > MOST_BUFFERED_BYTES) {
      connection.abort("it left more than " + MOST_BUFFERED_BYTES + " bytes of replies unread");
    }
  }

  /** Returns whether the replies have been much larger than the window was made for. */
  boolean isFarBehind() {
    return connection.isBackedUp() && connection.unreadBytes() > 2L * REPLY_BYTES_IN_FLIGHT;
  }

  void hold(long bytes) {
    if (connection.hold(bytes) > MOST_BUFFERED_BYTES) {
      connection.abort(
          "more than " + MOST_BUFFERED_BYTES + " bytes of replies wait behind a slow one");
    }
    account.mayHaveGrown();
  }

  /**
   * Returns why the client's input cannot be held, or an empty string if it can. Call it first when
   * input arrives.
   */
  String inputProblem() {
    memory.releaseClosed();
    return connection.inbox().size() > MOST_BUFFERED_BYTES
        ? "a request, with those ahead of it, has more than " + MOST_BUFFERED_BYTES + " bytes"
        : "";
  }

  /**
   * Stops reading from a client that is far ahead of the origin. One that is not reading its
   * replies is read on: many write a whole pipeline first, and would wait for ever.
   */
  void adjust(boolean needsInput) {
    account.mayHaveGrown();
    connection.setReading(needsInput || connection.isBackedUp() || mayReadAhead());
  }

  private boolean mayReadAhead() {
    int waiting = connection.inbox().size();
    return waiting < LEAST_READ_AHEAD_BYTES
        || waiting < Math.min(MOST_READ_AHEAD_BYTES, memory.spareBytes() / 8);
  }
}
