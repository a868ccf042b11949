package dev.heatsink.client;

import dev.heatsink.core.link.Address;
import org.jspecify.annotations.Nullable;

/** An address at which a node may be, and the connections to it. The loop owns it. */
final class Peer {
  final Address address;
  final boolean seed;
  @Nullable Connection ordinary;
  @Nullable Connection adds;

  /** Why its last connection closed, or null if none has. */
  @Nullable String problem;

  /** The process that the ring lists at this address. */
  @Nullable String listedRun;

  /** The last process here that was known to drain. None ever stops. */
  @Nullable String drainingRun;

  Peer(Address address, boolean seed) {
    this.address = address;
    this.seed = seed;
  }

  /** An advertised address, loopback above all, may lead this client to some other tier. */
  boolean accepts(String run) {
    return seed || run.equals(listedRun);
  }

  boolean isReady() {
    return ordinary != null && ordinary.isReady();
  }

  /** Returns whether it is connected and staying. */
  boolean isLive() {
    return ordinary != null
        && ordinary.isReady()
        && (drainingRun == null || !drainingRun.equals(ordinary.run()));
  }

  void retire() {
    if (ordinary != null) {
      ordinary.retire();
    }
    if (adds != null) {
      adds.retire();
    }
  }
}
