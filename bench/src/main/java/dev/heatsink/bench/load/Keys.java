package dev.heatsink.bench.load;

/**
 * A set of keys, the Zipf exponent of their popularity (zero is uniform) and their values' size.
 */
public record Keys(String prefix, int count, double skew, int valueBytes) {
  public String name(int rank) {
    return prefix + ":" + rank;
  }

  String value(int rank) {
    return Exchange.value(name(rank), 0, valueBytes);
  }
}
