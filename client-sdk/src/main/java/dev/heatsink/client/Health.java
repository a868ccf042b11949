package dev.heatsink.client;

import org.jspecify.annotations.Nullable;

/**
 * What a client found when it probed its tier.
 *
 * @param nodes how many nodes it should use: the ring's, or else the seeds
 * @param connectedNodes how many of them it is connected to
 * @param ringVersion the version of the ring that it follows, or 0
 * @param problem why no node could reach the origin, or null if one did
 */
public record Health(int nodes, int connectedNodes, long ringVersion, @Nullable String problem) {
  /** Returns whether a request got through a node to the origin. */
  public boolean isUp() {
    return problem == null;
  }
}
