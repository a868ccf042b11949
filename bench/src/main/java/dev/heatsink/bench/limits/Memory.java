package dev.heatsink.bench.limits;

/** The bytes that a node uses, just after a full collection. */
record Memory(long heap, long direct) {
  private static final int HEAP_SLACK = 8 << 20;

  /** Netty's pools take direct memory 4 MiB at a time, for each loop. */
  private static final int DIRECT_SLACK = 16 << 20;

  /** Fails if this is more than noise above {@code before}; otherwise describes both. */
  String requireFlatSince(Memory before) {
    String change = "from " + before + " to " + this;
    Verdict.require(
        heap - before.heap <= HEAP_SLACK && direct - before.direct <= DIRECT_SLACK,
        "memory grew " + change);
    return "memory went " + change;
  }

  @Override
  public String toString() {
    return (heap >> 20) + " MiB of heap and " + (direct >> 20) + " MiB direct";
  }
}
