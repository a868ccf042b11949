package dev.heatsink.core.copy;

/** The terms of a key's account of what copying has spared the origin, and what it has cost. */
public final class Credit {
  /** The worth of one origin command. A read that passes through earns 1, so debts end. */
  public static final int COMMAND = 32;

  /** What a key starts with. */
  public static final int FIRST = 5 * COMMAND;

  /** A new version costs CLIENT CACHING and PTTL. */
  public static final int VERSION_COST = 2 * COMMAND;

  /** Another read of a copied key costs the origin nothing, but the node a little. */
  public static final int VARIANT_COST = COMMAND / 8;

  private static final int MOST = 64 * COMMAND;

  private Credit() {}

  /** Adds to a balance, which is bounded both ways so that the distant past does not count. */
  public static int add(int balance, int amount) {
    return Math.clamp((long) balance + amount, -MOST, MOST);
  }
}
