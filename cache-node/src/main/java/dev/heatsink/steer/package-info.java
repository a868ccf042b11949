/**
 * What operators have ordered: rollout modes by prefix, and pins by key. Start at {@code Helm},
 * which takes each {@code Order} and shares it through the origin. It puts the orders in force, a
 * {@code Course}, into {@code Steering}, where every loop reads them.
 */
@NullMarked
package dev.heatsink.steer;

import org.jspecify.annotations.NullMarked;
