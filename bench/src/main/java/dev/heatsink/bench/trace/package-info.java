/** Recorded access traces. */
@NullMarked
package dev.heatsink.bench.trace;

import org.jspecify.annotations.NullMarked;
