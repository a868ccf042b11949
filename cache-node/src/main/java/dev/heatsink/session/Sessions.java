package dev.heatsink.session;

import dev.heatsink.command.CommandTable;
import dev.heatsink.core.copy.CopyPause;
import dev.heatsink.core.link.Loop;
import dev.heatsink.heat.Heat;
import dev.heatsink.heat.Warmth;
import dev.heatsink.origin.Origin;
import dev.heatsink.server.Connection;
import dev.heatsink.server.ConnectionHandler;

/** What the sessions of one loop have in common. */
public record Sessions(
    Loop loop,
    CommandTable commands,
    Origin origin,
    Warmth warmth,
    Heat heat,
    CopyPause pause,
    ClientMemory memory) {

  /** Starts a session for a new client. */
  public ConnectionHandler open(Connection connection) {
    Session session = new Session(this, connection);
    session.knock();
    return session;
  }
}
