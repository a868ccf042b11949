/** The heatsink command. */
@NullMarked
package dev.heatsink.cli;

import org.jspecify.annotations.NullMarked;
