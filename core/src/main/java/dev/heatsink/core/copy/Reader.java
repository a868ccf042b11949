package dev.heatsink.core.copy;

/** How far along a link one client connection is, and so which copies are too early for it. */
public final class Reader {
  /** Stands for this reader in a set of 64 bits. Readers that share a bit only lose some hits. */
  final long bit;

  /** The earliest position for an exact read: after its arrival and its connection's past. */
  long place;

  /** The earliest position for any read, however stale it may be. */
  long floor;

  Reader(int serial) {
    bit = 1L << (serial & 63);
  }

  public long place() {
    return place;
  }

  /** Puts later exact reads at or after {@code position}. */
  public void advanceTo(long position) {
    place = Math.max(place, position);
  }

  /** Puts all later reads, stale ones too, at or after {@code position}. */
  public void raiseFloorTo(long position) {
    floor = Math.max(floor, position);
    advanceTo(position);
  }
}
