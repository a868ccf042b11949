/**
 * Salts: one key's adds, spread over sub-keys and settled into the key exactly once. Start at
 * {@code Protocol} for the steps, and {@code Ledger} for what they store. On the admin loop, {@code
 * SaltKeeper} decides when to take them. On the loops that serve clients, {@code Adder} sends adds
 * to sub-keys, and {@code Settler} makes a key whole before another command uses it.
 */
@NullMarked
package dev.heatsink.salt;

import org.jspecify.annotations.NullMarked;
