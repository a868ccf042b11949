/** A loop's connections to the origin, by user and database, and the origin's health. */
@NullMarked
package dev.heatsink.origin;

import org.jspecify.annotations.NullMarked;
