/** Judges a history against the guarantees. It has no clock and does no I/O. */
@NullMarked
package dev.heatsink.faults.check;

import org.jspecify.annotations.NullMarked;
