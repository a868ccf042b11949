/** Accepts client sockets and moves their bytes, for the node and the embedded origin alike. */
@NullMarked
package dev.heatsink.server;

import org.jspecify.annotations.NullMarked;
