package dev.heatsink.steer;

import java.util.Arrays;
import java.util.Locale;

/** How much a node does for the keys with a prefix. */
public enum Mode {
  ON,
  /** Hot keys are listed, but not copied, combined or salted. */
  OBSERVE,
  /** They are not even listed. */
  BYPASS;

  /** Reads a mode in any letter case, or throws {@link IllegalArgumentException}. */
  public static Mode parse(String text) {
    return Arrays.stream(values())
        .filter(mode -> mode.name().equalsIgnoreCase(text.strip()))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("a mode is on, observe or bypass"));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
