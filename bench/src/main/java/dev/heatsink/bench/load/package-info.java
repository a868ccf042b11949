/** Workloads, and a load generator that checks every reply. */
@NullMarked
package dev.heatsink.bench.load;

import org.jspecify.annotations.NullMarked;
