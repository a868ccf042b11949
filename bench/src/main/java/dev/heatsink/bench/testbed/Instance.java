package dev.heatsink.bench.testbed;

import dev.heatsink.bench.load.Endpoint;
import dev.heatsink.bench.load.Exchange;
import dev.heatsink.bench.load.LoadGenerator;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A running server, with data of its own.
 *
 * @param origins Redis is its own origin; a Cluster's primaries are in the order of their slots
 * @param node the server, if it is a node
 */
public record Instance(
    String name, Endpoint endpoint, long pid, List<Origin> origins, @Nullable Node node) {
  private static final int FILL_DEPTH = 1024;

  /** Writes straight to the origin, unless only the server knows which one each key is in. */
  public void fill(List<Exchange> commands) {
    if (origins.size() == 1) {
      origins.getFirst().fill(commands);
    } else {
      LoadGenerator.sendOnce(endpoint.port(), FILL_DEPTH, commands);
    }
  }

  /** Returns a counter, to be read once, of the commands that reach the origins from now on. */
  LongSupplier countOriginCommands() {
    List<LongSupplier> counters = origins.stream().map(Origin::countCommands).toList();
    return () -> counters.stream().mapToLong(LongSupplier::getAsLong).sum();
  }
}
