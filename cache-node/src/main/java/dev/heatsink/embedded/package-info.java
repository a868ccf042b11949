/**
 * A small in-process stand-in for Redis. {@code EmbeddedOrigin} listens, and a {@code Session} runs
 * each command as one of the {@code Operations}. One event loop owns every object of an origin, so
 * nothing here is thread-safe. In strings, one char stands for one byte.
 */
@NullMarked
package dev.heatsink.embedded;

import org.jspecify.annotations.NullMarked;
