/** Trials of a node's limits, and its soak, on a process whose memory is capped. */
@NullMarked
package dev.heatsink.bench.limits;

import org.jspecify.annotations.NullMarked;
