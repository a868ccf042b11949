package dev.heatsink.core.link;

/** Refuses a setting or an argument that cannot work. */
public final class Checks {
  private Checks() {}

  /** Throws {@link IllegalArgumentException} with the problem, in words for whoever caused it. */
  public static void require(boolean valid, String problem) {
    if (!valid) {
      throw new IllegalArgumentException(problem);
    }
  }
}
