/**
 * Judges a history against the guarantees. It has no clock and does no I/O. Start at {@code
 * Checker}, which judges each cell as a {@code Register}, a {@code Counter} or a {@code Total}, and
 * then the {@code Order} across cells.
 */
@NullMarked
package dev.heatsink.faults.check;

import org.jspecify.annotations.NullMarked;
