package dev.heatsink.analysis;

import java.util.List;

/**
 * What a trace shows. A <em>use</em> is one key in one command. Names are safe to print.
 *
 * @param seconds how long the trace lasts, at the assumed rate if there is one
 * @param distinctKeys exact up to 4,096, and estimated beyond
 * @param bursts the keys that a node would have listed as hot at some time, by their peak rate
 * @param notes what was assumed or left out
 */
public record Findings(
    long requests,
    double seconds,
    long reads,
    long writes,
    long distinctKeys,
    List<Count> keys,
    List<Count> prefixes,
    List<Count> tags,
    List<Burst> bursts,
    int nodes,
    List<Skew> skew,
    Relief relief,
    List<String> notes) {

  /**
   * The uses of a key, or of a group of keys.
   *
   * @param spared those that a copy would answer, or that would join another write
   */
  public record Count(String name, long reads, long writes, long spared) {}

  /** A key at its hottest, {@code atSecond} into the trace. */
  public record Burst(String name, long perSecond, double atSecond) {}

  /** The busiest node's uses over the mean, under one placement. */
  public record Skew(String placement, double mostOverMean) {}

  /**
   * What one node would do with the requests.
   *
   * @param originCommands all that it would send, barriers and the cost of fills included
   * @param share one minus origin commands over requests; it can be below zero
   */
  public record Relief(
      long fromCopies,
      long combined,
      long fills,
      long barriers,
      long originCommands,
      double share) {}
}
