/** The Java client of a Heatsink tier. Start at {@link dev.heatsink.client.Heatsink}. */
@NullMarked
package dev.heatsink.client;

import org.jspecify.annotations.NullMarked;
