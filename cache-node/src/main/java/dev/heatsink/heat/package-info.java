/** Finds the keys that are worth copying or combining, and the ones that are hot. */
@NullMarked
package dev.heatsink.heat;

import org.jspecify.annotations.NullMarked;
