/** The Redis protocol, read in place and written as raw bytes. */
@NullMarked
package dev.heatsink.core.resp;

import org.jspecify.annotations.NullMarked;
