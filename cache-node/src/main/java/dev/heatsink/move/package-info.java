/** Moves keys to another origin while they are in use. */
@NullMarked
package dev.heatsink.move;

import org.jspecify.annotations.NullMarked;
