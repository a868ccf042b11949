/** Which origin holds which keys: the rules, their copies in the origins, and a node's lease. */
@NullMarked
package dev.heatsink.rules;

import org.jspecify.annotations.NullMarked;
