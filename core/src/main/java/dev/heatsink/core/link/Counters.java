package dev.heatsink.core.link;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What one loop has done. Plain fields keep meters off the request path: only the loop writes them,
 * and a reader on another thread may see values a moment old.
 */
public final class Counters {
  /** The part of {@link #originCommands} that went to one server. */
  public static final class Server {
    public long commands;
  }

  private final Map<Address, Server> servers = new ConcurrentHashMap<>();
  private final Set<String> untrackedUsers = ConcurrentHashMap.newKeySet();

  public long connections;
  public long copyBytes;
  public long requests;
  public long originCommands;
  public long barriers;
  public long hits;
  public long fills;
  public long invalidations;
  public long combinedWrites;
  public long saltedAdds;
  public long resends;
  public long linksLost;
  public long refusals;

  /** Why a request was last refused. */
  public String lastRefusal = "";

  public Server server(Address address) {
    return servers.computeIfAbsent(address, _ -> new Server());
  }

  /** Notes whether the origin has let a user's newest link track keys. */
  public void noteTracking(String user, boolean allowed) {
    if (allowed) {
      untrackedUsers.remove(user);
    } else {
      untrackedUsers.add(user);
    }
  }

  public boolean wasRefusedTracking(String user) {
    return untrackedUsers.contains(user);
  }
}
