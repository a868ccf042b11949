package dev.heatsink.session;

import dev.heatsink.server.Connection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds what is buffered for all clients together, by closing those that hold the most. Each loop
 * owns one. They share the total, which only clients with a large backlog ever touch.
 */
public final class ClientMemory {
  private static final int UNCOUNTED_BYTES = 64 << 10;

  private final AtomicLong total;
  private final long limit;
  private final Map<Connection, Long> held = new HashMap<>();

  public ClientMemory(AtomicLong total, long limit) {
    this.total = total;
    this.limit = limit;
  }

  /** Measures all again, since nothing reports a client catching up, and enforces the limit. */
  public void review() {
    List.copyOf(held.keySet()).forEach(this::measure);
    while (total.get() > limit && !held.isEmpty()) {
      Connection largest = Collections.max(held.entrySet(), Map.Entry.comparingByValue()).getKey();
      largest.abort("it holds the most of over " + limit + " bytes buffered for all clients");
      measure(largest);
    }
  }

  /** Notes that a connection may hold more than before. */
  void mayHaveGrown(Connection connection) {
    if (connection.bufferedBytes() > UNCOUNTED_BYTES) {
      measure(connection);
      if (total.get() > limit) {
        review();
      }
    }
  }

  private void measure(Connection connection) {
    long bytes = connection.bufferedBytes();
    boolean counted = bytes > UNCOUNTED_BYTES && connection.isOpen();
    Long before = counted ? held.put(connection, bytes) : held.remove(connection);
    total.addAndGet((counted ? bytes : 0) - (before == null ? 0 : before));
  }
}
