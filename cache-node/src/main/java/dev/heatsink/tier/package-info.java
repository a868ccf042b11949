/**
 * Joins the nodes of a tier through a directory in the origin. Start at {@code Tier.tick}: each is
 * a round of {@code Membership}, which changes the stored {@code Edition} by compare-and-set. The
 * result goes to Redis Cluster clients as a {@code ClusterView}, and to the SDK through {@code
 * RingPoster}.
 */
@NullMarked
package dev.heatsink.tier;

import org.jspecify.annotations.NullMarked;
