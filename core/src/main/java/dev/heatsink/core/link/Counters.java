package dev.heatsink.core.link;

/**
 * What one loop has done. Plain fields keep meters off the request path: only the loop writes them,
 * and a reader on another thread may see values a moment old.
 */
public final class Counters {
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
}
