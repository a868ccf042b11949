/** Reads recorded requests: MONITOR output, or CSV. */
@NullMarked
package dev.heatsink.trace;

import org.jspecify.annotations.NullMarked;
