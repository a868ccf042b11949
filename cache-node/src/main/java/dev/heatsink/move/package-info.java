/**
 * Moves keys to another origin while they are in use. {@code Moves} takes an order on the admin
 * loop, and an {@code Attempt} carries it out in blocking code on the mover's thread. Start at
 * {@code Transfer.run}, which has the steps in order: copy, verify, catch up, <em>fence</em> (nodes
 * hold the keys' requests back) and <em>flip</em> (the new origin takes charge).
 */
@NullMarked
package dev.heatsink.move;

import org.jspecify.annotations.NullMarked;
