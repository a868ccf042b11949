/** Reads recorded requests: MONITOR output, or CSV. Start at {@code Trace.read}. */
@NullMarked
package dev.heatsink.trace;

import org.jspecify.annotations.NullMarked;
