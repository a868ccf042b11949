/** The processes and links that faults are aimed at, all on loopback. Start at {@code Stage}. */
@NullMarked
package dev.heatsink.faults.stage;

import org.jspecify.annotations.NullMarked;
