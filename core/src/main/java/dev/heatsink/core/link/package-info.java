/** Connections to the origin, each an ordered stream of commands and replies. */
@NullMarked
package dev.heatsink.core.link;

import org.jspecify.annotations.NullMarked;
