package dev.heatsink.bench.testbed;

/** What one server did in one round. */
public record Round(long requests, long cpuNanos, long wallNanos, long originCommands) {
  public double perCpuSecond() {
    return 1e9 * requests / cpuNanos;
  }

  public double perSecond() {
    return 1e9 * requests / wallNanos;
  }

  /** Well below 100, the server spent time waiting for the load generator or its origin. */
  public double busyPercent() {
    return 100.0 * cpuNanos / wallNanos;
  }

  public double originPercent() {
    return 100.0 * originCommands / requests;
  }
}
