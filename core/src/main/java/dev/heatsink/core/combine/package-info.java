/** Sends writes to one key that wait together as one command. */
@NullMarked
package dev.heatsink.core.combine;

import org.jspecify.annotations.NullMarked;
