/** The fault harness: rounds of traffic and faults on real processes, and their report. */
@NullMarked
package dev.heatsink.faults;

import org.jspecify.annotations.NullMarked;
