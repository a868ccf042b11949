package dev.heatsink.session;

import dev.heatsink.server.Connection;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds what is buffered for all clients together. As memory gets scarce they are read less far
 * ahead, and at the limit those that hold the most are closed. Each loop owns one. The loops share
 * a total, which each touches only when its own part has changed by a good deal.
 */
public final class ClientMemory {
  private static final int UNCOUNTED_BYTES = 2 << 10;
  private static final int UNPUBLISHED_BYTES = 256 << 10;

  /** Several times what it takes to remember a request in flight, as that memory is kept. */
  private static final int BYTES_PER_REQUEST = 256;

  /** What one client was last seen to hold. */
  final class Account {
    private final Connection connection;
    private long bytes;
    private boolean listed;

    private Account(Connection connection) {
      this.connection = connection;
    }

    /** Notes that the client may hold more than before. It, or another, may be closed for that. */
    void mayHaveGrown() {
      measure();
      if (bytes > 0 && !listed) {
        listed = true;
        holders.add(this);
      }
      if (Math.abs(held - published) > UNPUBLISHED_BYTES && isOverdrawn(limit)) {
        review();
      }
    }

    private void measure() {
      long buffered = connection.bufferedBytes();
      long counted = buffered > UNCOUNTED_BYTES ? buffered : 0;
      if (counted == 0 && bytes > 0 && !connection.isOpen()) {
        closed.add(connection);
      }
      held += counted - bytes;
      bytes = counted;
    }
  }

  private final AtomicLong total;
  private final long limit;
  private final int loops;
  private final List<Account> holders = new ArrayList<>();
  private final List<Connection> closed = new ArrayList<>();
  private long held;
  private long published;
  private int clients;
  private int requestsPerClient;

  /** Makes one of the {@code loops} parts that share a total and its limit. */
  public ClientMemory(AtomicLong total, long limit, int loops) {
    this.total = total;
    this.limit = limit;
    this.loops = loops;
  }

  /** Measures all again, since nothing reports a client catching up, and enforces the limit. */
  public void review() {
    closed.removeIf(Connection::isReleased);
    for (Account account : holders) {
      account.measure();
      account.listed = account.bytes > 0;
    }
    holders.removeIf(account -> !account.listed);
    if (isOverdrawn(limit)) {
      closeLargest();
    }
  }

  Account open(Connection connection) {
    countClients(1);
    connection.whenClosed(() -> countClients(-1));
    return new Account(connection);
  }

  /** Returns how many requests each client may have in flight, going by how many there are. */
  int requestsPerClient() {
    return requestsPerClient;
  }

  /** Returns the bytes left of the half of the limit that input read ahead may fill. */
  long spareBytes() {
    return limit / 2 - total.get();
  }

  /**
   * Frees what the clients just closed still hold: thousands more may be read before the loop's
   * turn ends. No session may be running.
   */
  void releaseClosed() {
    while (!closed.isEmpty()) {
      closed.removeLast().release();
    }
  }

  private void countClients(int more) {
    clients += more;
    long each = limit / loops / BYTES_PER_REQUEST / Math.max(1, clients);
    requestsPerClient = Integer.highestOneBit((int) Math.min(Integer.MAX_VALUE, each));
  }

  // A loop within its share closes nobody: the clients to blame are on another, which will.
  private boolean isOverdrawn(long bound) {
    long all = total.addAndGet(held - published);
    published = held;
    return all > bound && held > bound / loops;
  }

  private void closeLargest() {
    List<Account> largestFirst = new ArrayList<>(holders);
    largestFirst.sort(Comparator.comparingLong(account -> -account.bytes));
    for (Account account : largestFirst) {
      if (!isOverdrawn(limit - limit / 16)) { // with room to spare, or each read would sort them
        return;
      }
      account.connection.abort(
          "it holds the most of over " + limit + " bytes buffered for all clients");
      account.measure();
    }
  }
}
