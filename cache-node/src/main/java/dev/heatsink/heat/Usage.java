package dev.heatsink.heat;

import dev.heatsink.command.Spec;
import java.util.Map;

/**
 * Who uses a key, and with which commands. It is counted only from when the key is among the
 * busiest, so the shares are right and the rates may be low.
 */
public record Usage(Map<Caller, Rates> callers, Map<Spec, Rates> commands) {
  static final Usage UNKNOWN = new Usage(Map.of(), Map.of());

  Usage plus(Usage other) {
    return new Usage(Rates.sum(callers, other.callers), Rates.sum(commands, other.commands));
  }
}
