/**
 * Starts a node and wires its parts together. Start at {@code Node}, which runs a {@code Worker} on
 * each loop that serves clients, and one {@code Supervisor} on the admin loop. {@code Commons} is
 * what they share.
 */
@NullMarked
package dev.heatsink.node;

import org.jspecify.annotations.NullMarked;
