package dev.heatsink.faults.history;

/**
 * At one moment between two times, the origin gave a cell a value that no client had asked for: by
 * expiry, eviction, a flush, or a failover to a replica that was behind.
 *
 * @param exact false for a total whose sub-keys may hold more than its key's {@code value}
 */
public record Reset(Cell cell, long value, long from, long to, boolean exact) {
  public Reset(Cell cell, long value, long from, long to) {
    this(cell, value, from, to, true);
  }
}
