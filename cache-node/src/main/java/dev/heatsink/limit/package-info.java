/** Tenants' limits, and what a node does when it is asked for more than it can do. */
@NullMarked
package dev.heatsink.limit;

import org.jspecify.annotations.NullMarked;
