package dev.heatsink.sketch;

/** The ways in which a key can be heavy. Each is counted and ranked on its own. */
public enum Measure {
  READS,
  WRITES,
  BYTES
}
