/** One client connection: who it is, and the order of its requests. */
@NullMarked
package dev.heatsink.session;

import org.jspecify.annotations.NullMarked;
