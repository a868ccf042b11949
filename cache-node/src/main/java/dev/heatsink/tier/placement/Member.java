package dev.heatsink.tier.placement;

import static dev.heatsink.core.link.Checks.require;

/**
 * A live node, as placement sees it.
 *
 * @param id its name in the tier, of 1 to 255 characters
 * @param weight its share of the slots and of the load, relative to the others; zero drains it
 * @param zone what it may fail together with; may be empty
 */
public record Member(String id, int weight, String zone) {
  static final int MAX_ID_LENGTH = 255;

  public Member {
    require(
        !id.isEmpty() && id.length() <= MAX_ID_LENGTH,
        "a member's id must have 1 to 255 characters");
    require(weight >= 0, "a member's weight must not be negative: " + weight);
  }

  boolean isDraining() {
    return weight == 0;
  }
}
