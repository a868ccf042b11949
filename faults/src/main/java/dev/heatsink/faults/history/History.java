package dev.heatsink.faults.history;

import java.util.List;

/**
 * One round, on keys of its own that all begin at zero.
 *
 * @param ops each session's in the order sent
 * @param resets each cell's in the order of time
 * @param cluster whether order and an MGET's one moment hold only within a slot
 * @param stalenessNanos the bound for {@link Cell.Kind#STALE} cells
 */
public record History(
    List<Op> ops, List<Reset> resets, List<Lapse> lapses, boolean cluster, long stalenessNanos) {}
