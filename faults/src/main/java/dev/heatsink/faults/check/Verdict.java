package dev.heatsink.faults.check;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** What was wrong with a history, and how much of it could not be held to the full rules. */
public final class Verdict {
  private static final int MOST_KEPT_PER_RULE = 5;

  /** What a history must satisfy. */
  public enum Rule {
    /** Linearizable, in each connection's order, with each MGET at one moment. */
    ORDER,
    /** Within the bound; per key, a session reads its own writes and never goes back. */
    STALENESS,
    /** An increment runs once if it is acknowledged, never if it is refused, else at most once. */
    ONCE,
    /** A total has every add acknowledged before the read began, once. */
    TOTAL,
    /** A reply is of a kind that its command can have. */
    REPLY
  }

  /** Why a call was held to less. */
  public enum Excuse {
    IN_FLIGHT("Not judged: in flight as the origin lost its key, and could be on either side"),
    AT_RISK("Adds that a failover or an eviction may have lost"),
    DEPOSED("Reads that may be as old as a cluster's manual failover"),
    MOVING("Ordered per key only, while their slot moved");

    private final String description;

    Excuse(String description) {
      this.description = description;
    }

    public String description() {
      return description;
    }
  }

  /** A breach of a rule, with the calls that prove it. */
  public record Anomaly(Rule rule, String evidence) {}

  private final List<Anomaly> anomalies = new ArrayList<>();
  private final Map<Rule, Integer> breaches = new EnumMap<>(Rule.class);
  private final Map<Excuse, Long> excused = new EnumMap<>(Excuse.class);

  /** Returns the first few for each rule. */
  public List<Anomaly> anomalies() {
    return List.copyOf(anomalies);
  }

  public long excused(Excuse excuse) {
    return excused.getOrDefault(excuse, 0L);
  }

  void breach(Rule rule, String what, List<?> witnesses) {
    if (breaches.merge(rule, 1, Integer::sum) <= MOST_KEPT_PER_RULE) {
      StringBuilder evidence = new StringBuilder(what);
      witnesses.forEach(witness -> evidence.append("\n    ").append(witness));
      anomalies.add(new Anomaly(rule, evidence.toString()));
    }
  }

  void excuse(Excuse excuse, long calls) {
    excused.merge(excuse, calls, Long::sum);
  }
}
