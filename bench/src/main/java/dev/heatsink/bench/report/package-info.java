/** Tables and charts of figures, and the page that holds them. */
@NullMarked
package dev.heatsink.bench.report;

import org.jspecify.annotations.NullMarked;
