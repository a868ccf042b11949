package dev.heatsink.testkit;

/**
 * Plays a node that takes part in a move, so that a test decides how long the mover stays in a
 * step. The mover waits for such a node for the length of a lease.
 */
public final class Straggler implements AutoCloseable {
  private static final long ANY_VERSION = 1_000_000;

  private final RawClient origin;
  private final String rulesKey;
  private long beats;

  /** Takes the server and the key where the move's old origin has its rules. */
  public Straggler(RedisServer server, String rulesKey) {
    origin = server.connect();
    this.rulesKey = rulesKey;
  }

  /**
   * Keeps the mover catching up, with no sign of life. A mover starts by clearing the list of
   * nodes, so this is to be repeated until that step has begun.
   */
  public void enrol() {
    write(0);
  }

  /** Shows life but confirms nothing. Repeated, it lets the fence go up and keeps it there. */
  public void beat() {
    beats++;
    write(0);
  }

  /** Lets the mover go on. */
  public void confirm() {
    beats++;
    write(ANY_VERSION);
  }

  @Override
  public void close() {
    origin.close();
  }

  private void write(long confirmed) {
    origin.call("HSET", rulesKey, "node:straggler", "127.0.0.1:1 " + confirmed + " " + beats);
  }
}
