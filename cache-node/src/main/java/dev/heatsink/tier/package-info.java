/** Joins the nodes of a tier through a directory in the origin, and shows them as a cluster. */
@NullMarked
package dev.heatsink.tier;

import org.jspecify.annotations.NullMarked;
