package dev.heatsink.session;

import dev.heatsink.command.CommandTable;
import dev.heatsink.core.copy.CopyPause;
import dev.heatsink.core.link.Loop;
import dev.heatsink.heat.Heat;
import dev.heatsink.heat.Warmth;
import dev.heatsink.limit.Limiter;
import dev.heatsink.origin.Origins;
import dev.heatsink.salt.Adder;
import dev.heatsink.salt.Salts;
import dev.heatsink.salt.Settler;
import dev.heatsink.server.Connection;
import dev.heatsink.server.ConnectionHandler;
import dev.heatsink.steer.Steering;
import dev.heatsink.tier.ClusterView;
import dev.heatsink.tier.RingBoard;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the sessions of one loop and one port have in common.
 *
 * @param ring the tier as the cluster port shows it; null on the plain port
 */
public record Sessions(
    Loop loop,
    CommandTable commands,
    Origins origins,
    Warmth warmth,
    Heat heat,
    CopyPause pause,
    ClientMemory memory,
    Salts salts,
    Settler settler,
    Adder adder,
    RingBoard board,
    Steering steering,
    Limiter limiter,
    @Nullable Supplier<ClusterView> ring) {

  public Sessions onClusterPort(Supplier<ClusterView> view) {
    return new Sessions(
        loop, commands, origins, warmth, heat, pause, memory, salts, settler, adder, board,
        steering, limiter, view);
  }

  /** Starts a session for a new client. */
  public ConnectionHandler open(Connection connection) {
    Session session = new Session(this, connection);
    session.knock();
    return session;
  }
}
