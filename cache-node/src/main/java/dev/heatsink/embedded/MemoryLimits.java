package dev.heatsink.embedded;

import static dev.heatsink.core.link.Checks.require;

/** The bounds on an origin's memory, which all follow from the bound on its data. */
record MemoryLimits(long dataBytes) {
  MemoryLimits {
    require(dataBytes > 0, "maxBytes must be positive, but is " + dataBytes);
  }

  long trackingBytes() {
    return Math.max(dataBytes / 8, 64 << 10);
  }

  /** Returns the most that a connection may send as one command or one transaction. */
  long requestBytes() {
    return Math.max(dataBytes / 4, 16 << 20);
  }

  /** Returns the most that a connection may leave unread: enough for a reply with all the data. */
  long unreadBytes() {
    return Math.max(dataBytes, 64 << 20);
  }
}
