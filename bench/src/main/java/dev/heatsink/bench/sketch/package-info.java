/** Compares the heavy-hitter sketch with Space-Saving and with exact counts. */
@NullMarked
package dev.heatsink.bench.sketch;

import org.jspecify.annotations.NullMarked;
