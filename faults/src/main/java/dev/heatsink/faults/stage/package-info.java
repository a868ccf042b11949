/** The processes and links that faults are aimed at, all on loopback. */
@NullMarked
package dev.heatsink.faults.stage;

import org.jspecify.annotations.NullMarked;
