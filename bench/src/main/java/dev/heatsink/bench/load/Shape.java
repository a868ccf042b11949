package dev.heatsink.bench.load;

/**
 * How requests are put on the wire.
 *
 * @param depth the most requests in flight on one connection
 * @param multiplexed whether each reply makes room for a new request, as when many threads share a
 *     connection; if not, a connection sends a batch and waits for all of it
 */
public record Shape(int connections, int depth, boolean multiplexed, boolean resp3) {
  public static Shape pipelined(int connections, int depth) {
    return new Shape(connections, depth, false, false);
  }

  public static Shape multiplexed(int connections, int depth) {
    return new Shape(connections, depth, true, false);
  }

  public Shape inResp3() {
    return new Shape(connections, depth, multiplexed, true);
  }
}
