package dev.heatsink.salt;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;

/**
 * A salt that this node has heard of. The {@link SaltKeeper} and the loops that serve clients share
 * it.
 */
final class Listed {
  final Salt salt;

  /** Whether this node has made adds since it last settled. */
  final AtomicBoolean dirty = new AtomicBoolean();

  /** Adds that this node has made and not yet seen settled. */
  final LongAdder unsettled = new LongAdder();

  /** Settles that clients' commands have needed. */
  final LongAdder demands = new LongAdder();

  /** Until when adds may be tried without another look at the sub-keys. */
  volatile long openUntil;

  /** Whether the key had a TTL when last seen. */
  volatile boolean expires;

  Listed(Salt salt) {
    this.salt = salt;
  }
}
