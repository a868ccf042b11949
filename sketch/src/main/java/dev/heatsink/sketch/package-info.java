/**
 * Finds the busiest keys of a stream in fixed memory. Nothing here reads a clock, starts a thread
 * or takes a lock: each instance belongs to one thread, which passes the time in.
 */
@NullMarked
package dev.heatsink.sketch;

import org.jspecify.annotations.NullMarked;
