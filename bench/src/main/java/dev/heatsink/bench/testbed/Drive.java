package dev.heatsink.bench.testbed;

import dev.heatsink.bench.load.Exchange;
import dev.heatsink.bench.load.LoadGenerator;
import dev.heatsink.bench.load.Work;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;

/** A load generator that is connected to one server, which has the data that it expects. */
public final class Drive implements AutoCloseable {
  private final Instance server;
  private final List<String> counters;
  private final LoadGenerator generator;

  private Drive(Instance server, Work work, List<Exchange> script) {
    this.server = server;
    counters = work.counters();
    generator = work.connect(server.endpoint(), script);
  }

  /** Returns a drive for each server, all with the same requests. */
  public static List<Drive> all(Work work, List<Instance> servers) {
    List<Exchange> fill = work.fill();
    List<Exchange> script = work.script();
    servers.forEach(server -> server.fill(fill));
    return servers.stream().map(server -> new Drive(server, work, script)).toList();
  }

  public static Drive of(Work work, Instance server) {
    return all(work, List.of(server)).getFirst();
  }

  public Instance server() {
    return server;
  }

  public LoadGenerator generator() {
    return generator;
  }

  /** Sends for this long, and sees that the origin has every increment that was acknowledged. */
  public Round round(Duration length) {
    try {
      LongSupplier originCommands = server.countOriginCommands();
      LongSupplier cpuNanos = Cpu.stopwatch(server.pid());
      long start = System.nanoTime();
      long requests = generator.runFor(length);
      long wallNanos = System.nanoTime() - start;
      Round round =
          new Round(requests, cpuNanos.getAsLong(), wallNanos, originCommands.getAsLong());
      long applied = server.origins().getFirst().sum(counters);
      if (applied != generator.increments()) {
        throw new IllegalStateException(
            generator.increments() + " INCRs were acknowledged, but " + applied + " applied");
      }
      return round;
    } catch (IllegalStateException | UncheckedIOException e) {
      throw new IllegalStateException(server.name() + " failed: " + e.getMessage(), e);
    }
  }

  @Override
  public void close() {
    generator.close();
  }
}
