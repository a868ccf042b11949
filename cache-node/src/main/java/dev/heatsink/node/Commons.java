package dev.heatsink.node;

import dev.heatsink.command.CommandTable;
import dev.heatsink.core.copy.CopyPause;
import dev.heatsink.limit.Allowances;
import dev.heatsink.origin.NamedOrigin;
import dev.heatsink.origin.OriginUri;
import dev.heatsink.salt.Salts;
import dev.heatsink.server.Seats;
import dev.heatsink.steer.Steering;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * All that a node's loops share. A request only reads it, unless its tenant has a limit.
 *
 * @param origins the default one first
 * @param buffered the bytes that are held for all clients
 */
record Commons(
    NodeSettings settings,
    List<NamedOrigin> origins,
    CommandTable commands,
    Salts salts,
    CopyPause pause,
    Steering steering,
    Allowances allowances,
    Seats seats,
    AtomicLong buffered) {

  static Commons of(NodeSettings settings, OriginUri home) {
    return new Commons(
        settings,
        NamedOrigin.all(home, settings.origins),
        new CommandTable(),
        new Salts(),
        new CopyPause(),
        new Steering(settings.rollout),
        new Allowances(settings.limits),
        new Seats(settings.maxClients),
        new AtomicLong());
  }
}
