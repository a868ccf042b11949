package dev.heatsink.bench.testbed;

/** What one server did in one round. */
public record Round(long requests, long cpuNanos, long wallNanos, long originCommands) {
  public double millionsPerCpuSecond() {
    return 1e3 * requests / cpuNanos;
  }

  /** Well below 100, the server spent time waiting for the load generator or its origin. */
  public double busyPercent() {
    return 100.0 * cpuNanos / wallNanos;
  }

  public double originPercent() {
    return 100.0 * originCommands / requests;
  }
}
