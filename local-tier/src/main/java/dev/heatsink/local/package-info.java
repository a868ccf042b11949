/** A tier inside the process, for the tests of applications. */
@NullMarked
package dev.heatsink.local;

import org.jspecify.annotations.NullMarked;
