/** Finds out which features an origin and its users allow. */
@NullMarked
package dev.heatsink.doctor;

import org.jspecify.annotations.NullMarked;
