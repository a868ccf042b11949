/**
 * Finds out which features an origin and its users allow. Start at {@code Feature}, which lists the
 * commands that each needs. {@code Doctor} tries every one as a harmless {@code Probe}.
 */
@NullMarked
package dev.heatsink.doctor;

import org.jspecify.annotations.NullMarked;
