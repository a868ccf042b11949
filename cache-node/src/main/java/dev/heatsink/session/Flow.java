package dev.heatsink.session;

import dev.heatsink.core.resp.Inbox;
import dev.heatsink.server.Connection;

/**
 * Bounds the memory of one client. A shared link has to be read whether or not this client reads,
 * so the bound on its replies is a bound on its requests in flight.
 */
final class Flow {
  private static final int MOST_IN_FLIGHT = 1024;
  private static final int REPLY_BYTES_IN_FLIGHT = 16 << 20;
  private static final int FIRST_EXPECTED_REPLY_BYTES = 256 << 10;
  private static final int READ_AHEAD_BYTES = 4 << 20;

  /** In each direction. */
  private static final long MOST_BUFFERED_BYTES = Inbox.MOST_BYTES;

  private final Connection connection;
  private final ClientMemory memory;
  private int expectedReplyBytes = FIRST_EXPECTED_REPLY_BYTES;

  Flow(Connection connection, ClientMemory memory) {
    this.connection = connection;
    this.memory = memory;
  }

  /** Returns how many requests may be in flight, going by the sizes of recent replies. */
  int window() {
    return Math.max(1, Math.min(MOST_IN_FLIGHT, REPLY_BYTES_IN_FLIGHT / expectedReplyBytes));
  }

  void replied(int bytes) {
    expectedReplyBytes = Math.max(bytes + 1, expectedReplyBytes - (expectedReplyBytes >> 4));
    if (connection.isBackedUp() && connection.unreadBytes() > MOST_BUFFERED_BYTES) {
      connection.abort("it left more than " + MOST_BUFFERED_BYTES + " bytes of replies unread");
    }
  }

  void hold(long bytes) {
    if (connection.hold(bytes) > MOST_BUFFERED_BYTES) {
      connection.abort(
          "more than " + MOST_BUFFERED_BYTES + " bytes of replies wait behind a slow one");
    }
    memory.mayHaveGrown(connection);
  }

  /** Returns why the client's input cannot be held, or an empty string if it can. */
  String inputProblem() {
    return connection.inbox().size() > MOST_BUFFERED_BYTES
        ? "more than " + MOST_BUFFERED_BYTES + " bytes of requests are waiting on this connection"
        : "";
  }

  /**
   * Stops reading from a client that is far ahead of the origin. One that is not reading its
   * replies is read on: many write a whole pipeline first, and would wait for ever.
   */
  void adjust(boolean needsInput) {
    memory.mayHaveGrown(connection);
    connection.setReading(
        needsInput || connection.isBackedUp() || connection.inbox().size() < READ_AHEAD_BYTES);
  }
}
