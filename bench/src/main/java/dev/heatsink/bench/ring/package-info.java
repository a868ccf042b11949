/** Runs the real ring and balancer on simulated nodes, in simulated time. */
@NullMarked
package dev.heatsink.bench.ring;

import org.jspecify.annotations.NullMarked;
