/** Finds a trace's heat and skew, and what a node would make of it. */
@NullMarked
package dev.heatsink.analysis;

import org.jspecify.annotations.NullMarked;
