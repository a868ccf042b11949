/** Salts: one key's adds, spread over sub-keys and settled into the key exactly once. */
@NullMarked
package dev.heatsink.salt;

import org.jspecify.annotations.NullMarked;
