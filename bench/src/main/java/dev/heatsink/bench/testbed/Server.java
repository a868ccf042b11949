package dev.heatsink.bench.testbed;

/** The servers that are compared. */
public enum Server {
  HEATSINK("Heatsink"),
  REDIS("Redis"),
  TWEMPROXY("twemproxy");

  private final String label;

  Server(String label) {
    this.label = label;
  }

  @Override
  public String toString() {
    return label;
  }
}
