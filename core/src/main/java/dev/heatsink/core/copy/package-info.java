/** Copies of replies, and the rule for when one may answer a read. */
@NullMarked
package dev.heatsink.core.copy;

import org.jspecify.annotations.NullMarked;
