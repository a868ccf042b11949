/** The benchmark command: its rows, their targets and the report. */
@NullMarked
package dev.heatsink.bench;

import org.jspecify.annotations.NullMarked;
