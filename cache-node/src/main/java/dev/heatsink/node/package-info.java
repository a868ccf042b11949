/** Starts a node and wires its parts together. */
@NullMarked
package dev.heatsink.node;

import org.jspecify.annotations.NullMarked;
