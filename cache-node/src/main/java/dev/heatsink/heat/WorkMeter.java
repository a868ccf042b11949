package dev.heatsink.heat;

import dev.heatsink.core.route.HashSlot;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.List;

/** Adds up one loop's {@link Work}. Only the loop's thread may use it, whose time it reads. */
final class WorkMeter {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  private long[] requests = new long[HashSlot.COUNT];
  private long[] bytes = new long[HashSlot.COUNT];
  private long cpuNanos = cpuNanos();

  void add(int slot, long moreRequests, long moreBytes) {
    requests[slot] += moreRequests;
    bytes[slot] += moreBytes;
  }

  /** Ends an interval and begins the next. */
  Work take(List<KeyHint> hotKeys) {
    long before = cpuNanos;
    cpuNanos = cpuNanos();
    Work work = new Work(Duration.ofNanos(cpuNanos - before), requests, bytes, hotKeys);
    requests = new long[HashSlot.COUNT];
    bytes = new long[HashSlot.COUNT];
    return work;
  }

  private static long cpuNanos() {
    return THREADS.isCurrentThreadCpuTimeSupported() ? THREADS.getCurrentThreadCpuTime() : 0;
  }
}
