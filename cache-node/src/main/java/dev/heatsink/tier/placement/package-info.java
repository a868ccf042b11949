/**
 * Which member serves which slot. Pure logic, with no sockets, threads or clock: {@link
 * dev.heatsink.tier.placement.Balancer} turns one table into the next.
 */
@NullMarked
package dev.heatsink.tier.placement;

import org.jspecify.annotations.NullMarked;
