/** The origin's servers and their health, and a loop's connections to them. */
@NullMarked
package dev.heatsink.origin;

import org.jspecify.annotations.NullMarked;
