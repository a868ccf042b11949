/** What operators have ordered: rollout modes by prefix, and pins by key. */
@NullMarked
package dev.heatsink.steer;

import org.jspecify.annotations.NullMarked;
