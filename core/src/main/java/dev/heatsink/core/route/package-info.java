/** Which partition a key belongs to. */
@NullMarked
package dev.heatsink.core.route;

import org.jspecify.annotations.NullMarked;
