package dev.heatsink.limit;

import dev.heatsink.core.link.Loop;
import java.util.HashMap;
import java.util.Map;

/** What the connections of one loop, which owns it, have in common about limits. */
public final class Limiter {
  final Loop loop;
  final Allowances allowances;
  final Overload overload;
  private final Map<Allowance, Pacer> pacers = new HashMap<>();

  Limiter(Loop loop, Allowances allowances, Overload overload) {
    this.loop = loop;
    this.allowances = allowances;
    this.overload = overload;
  }

  /** Begins to judge a new connection's requests. */
  public Admission admission(Admission.Applicant client) {
    return new Admission(this, client);
  }

  Pacer pacerOf(Allowance exceeded) {
    return pacers.computeIfAbsent(exceeded, _ -> new Pacer(loop));
  }
}
