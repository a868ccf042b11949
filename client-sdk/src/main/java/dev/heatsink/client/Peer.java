package dev.heatsink.client;

import dev.heatsink.core.link.Address;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** An address at which a node may be, and the connections to it. The loop owns it. */
final class Peer {
  static final String STRANGER = "it is not the node that the ring lists there";

  private static final long FIRST_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long LONGEST_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(30);

  final Address address;
  final boolean seed;
  @Nullable Connection ordinary;
  @Nullable Connection adds;

  /** Why its last connection closed, or null if none has. */
  @Nullable String problem;

  /** The last process here that was known to drain. None ever stops. */
  @Nullable String drainingRun;

  /** The process that the ring lists at this address. */
  private @Nullable String listedRun;

  // Since a stranger answered here. The pause is zero if none has.
  private long pauseNanos;
  private long strangerAt;

  Peer(Address address, boolean seed) {
    this.address = address;
    this.seed = seed;
  }

  /** Notes which process the ring lists here. A new one is worth trying at once. */
  void list(String run) {
    if (!run.equals(listedRun)) {
      listedRun = run;
      pauseNanos = 0;
    }
  }

  /**
   * Judges who has answered, since an advertised address, loopback above all, may lead this client
   * to anything. After a stranger, the address is left alone for a growing pause.
   */
  boolean accepts(String run, long now) {
    boolean listed = run.equals(listedRun);
    if (listed) {
      pauseNanos = 0;
    } else {
      pauseNanos = Math.clamp(2 * pauseNanos, FIRST_PAUSE_NANOS, LONGEST_PAUSE_NANOS);
      strangerAt = now;
    }
    return listed;
  }

  boolean isShunned(long now) {
    return pauseNanos > 0 && now - strangerAt < pauseNanos;
  }

  /** Puts the address ahead of a reason, unless it is there already. */
  String describe(String reason) {
    return reason.startsWith(address + ": ") ? reason : address + ": " + reason;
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
