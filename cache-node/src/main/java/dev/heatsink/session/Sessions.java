package dev.heatsink.session;

import dev.heatsink.command.CommandTable;
import dev.heatsink.core.copy.CopyPause;
import dev.heatsink.core.link.Loop;
import dev.heatsink.heat.Heat;
import dev.heatsink.heat.Warmth;
import dev.heatsink.limit.Limiter;
import dev.heatsink.origin.Origins;
import dev.heatsink.origin.Referee;
import dev.heatsink.rules.Warden;
import dev.heatsink.salt.Adder;
import dev.heatsink.salt.Salts;
import dev.heatsink.salt.Settler;
import dev.heatsink.server.Connection;
import dev.heatsink.server.ConnectionHandler;
import dev.heatsink.steer.Steering;
import dev.heatsink.tier.ClusterView;
import dev.heatsink.tier.RingBoard;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the sessions of one loop and one port have in common.
 *
 * @param realms the node's origins, in the warden's order
 * @param ring the tier as the cluster port shows it; null on the plain port
 */
public record Sessions(
    Loop loop,
    CommandTable commands,
    List<Origins> realms,
    Warden warden,
    Warmth warmth,
    Heat heat,
    CopyPause pause,
    ClientMemory memory,
    Salts salts,
    Settler settler,
    Adder adder,
    RingBoard board,
    Referee referee,
    Steering steering,
    Limiter limiter,
    @Nullable Supplier<ClusterView> ring) {

  /** Returns the default origin, which has all that concerns no key. */
  Origins origins() {
    return realms.getFirst();
  }

  /** Returns whether keys are spread over several servers, or may come to be. */
  boolean needsRouter() {
    return realms.size() > 1 || origins().layout().isCluster();
  }

  public Sessions onClusterPort(Supplier<ClusterView> view) {
    return new Sessions(
        loop, commands, realms, warden, warmth, heat, pause, memory, salts, settler, adder, board,
        referee, steering, limiter, view);
  }

  /** Starts a session for a new client. */
  public ConnectionHandler open(Connection connection) {
    Session session = new Session(this, connection);
    session.knock();
    return session;
  }
}
