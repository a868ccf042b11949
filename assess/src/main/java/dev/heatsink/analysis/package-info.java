/**
 * Finds a trace's heat and skew, and what a node would make of it. Start at {@code Analysis}, which
 * feeds each request to the sketches, to {@code Placements} and to {@code NodeModel}.
 */
@NullMarked
package dev.heatsink.analysis;

import org.jspecify.annotations.NullMarked;
