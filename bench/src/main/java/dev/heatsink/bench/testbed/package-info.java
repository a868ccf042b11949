/** The processes under test, and what can be observed of them from outside. */
@NullMarked
package dev.heatsink.bench.testbed;

import org.jspecify.annotations.NullMarked;
